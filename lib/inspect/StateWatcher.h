// The states that the engine's own propagation gives to each vertex, under the
// constraints that it chose.
#pragma once

#include "inspect/TaskGraph.h"

namespace pathverify {

/// Writes the states on the nodes of `flow`, a copy of `task.flow()`. Returns
/// what a reader has to know of them, as lines for a caption.
Picture::Lines addStates(Analysis &analysis, const Root &root,
                         const TaskGraph &task, FlowGraph &flow);

} // namespace pathverify
