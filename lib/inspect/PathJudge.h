// The verdict on one path of a task. The engine gives it, held to that path, so
// objects, calls and constraints mean what they do in a warning.
#pragma once

#include "inspect/PathVerdict.h"
#include "inspect/TaskGraph.h"
#include "report/Result.h"

namespace pathverify {

/// `path` leads from the start of `task.flow()` to its end; if its last edge is
/// not in the graph, it is judged as a prefix. `violations` are those of the
/// whole root, for a path may be wrong only because another disagrees.
PathVerdict judgePath(Analysis &analysis, const Root &root,
                      const TaskGraph &task, llvm::ArrayRef<unsigned> path,
                      llvm::ArrayRef<Violation> violations);

} // namespace pathverify
