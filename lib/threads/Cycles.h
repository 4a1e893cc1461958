#pragma once

#include "threads/TaskSystem.h"
#include "llvm/ADT/BitVector.h"

namespace pathverify::threads {

/// The edges that one run may take more than once: those on a cycle, and all
/// of a task that is replicated or started by such an edge.
llvm::BitVector findRepeatedEdges(const Graph &graph);

} // namespace pathverify::threads
