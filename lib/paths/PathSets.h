// The paths without repeated nodes: finitely many, even if the graph has
// cycles. They are held as sets to be printed, and streamed for any other use.
#pragma once

#include "paths/Digraph.h"
#include "paths/PathSearch.h"
#include "llvm/ADT/BitVector.h"

namespace pathverify {

/// For each node, some paths that end there, the shortest first.
using PathSets = std::vector<std::vector<NodePath>>;

/// The sets L(N) of the paths from `start` to N without repeated nodes.
/// Nothing if the budget runs out.
std::optional<PathSets> pathSets(const Digraph &graph, unsigned start,
                                 SearchBudget &budget);

/// Visits each path from `start` to `end` without repeated nodes, in memory
/// that is linear in the graph.
SearchEnd forEachSimplePath(const Digraph &graph, unsigned start, unsigned end,
                            SearchBudget &budget, PathVisitor visit);

/// Visits each path of one edge or more from `from` to `to` whose inner nodes
/// differ from these two and from each other, and are all `allowed`.
SearchEnd forEachPathWithin(const Digraph &graph, unsigned from, unsigned to,
                            const llvm::BitVector &allowed,
                            SearchBudget &budget, PathVisitor visit);

} // namespace pathverify
