// A small loop of a node is a path from it back to it with no other
// repetition. A node that has one is a loop node.
#pragma once

#include "paths/PathSets.h"

namespace pathverify {

/// The sets X(H) seen from `node`: its small loops for H = `node`, and else the
/// paths to H without repeated nodes. Nothing if the budget runs out.
std::optional<PathSets> loopSets(const Digraph &graph, unsigned node,
                                 SearchBudget &budget);

/// Found in linear time, without listing any loop.
llvm::BitVector loopNodes(const Digraph &graph);

SearchEnd forEachSmallLoopOf(const Digraph &graph, unsigned node,
                             SearchBudget &budget, PathVisitor visit);

/// Visits each cycle once, as a small loop of its lowest node.
SearchEnd forEachSmallLoop(const Digraph &graph, SearchBudget &budget,
                           PathVisitor visit);

/// The same cycle as a small loop of `node`, which must be on it.
NodePath rotateLoop(llvm::ArrayRef<unsigned> loop, unsigned node);

} // namespace pathverify
