// Refinement for the eye. Unlike `RefinedCfg`, which the engine walks, it also
// removes the loops that hold nothing.
#pragma once

#include "paths/Digraph.h"
#include "llvm/ADT/BitVector.h"

namespace pathverify {

/// For each node, the node that stays and that all ways from it meet first.
/// The `wanted` nodes stay, and so do the forks that choose among them. A node
/// that leads to no wanted one gets `end`.
std::vector<unsigned> nextKept(const Digraph &graph,
                               const llvm::BitVector &wanted, unsigned end);

} // namespace pathverify
