// The paths that path testing tries: those with the fewest loop insertions
// first, and among them the shortest.
//
// Forty branches in a row would use up any budget before the first loop. So
// room is kept for a cover: a path through every edge, then one round every
// small loop, then one for every small loop inserted into another or itself.
#pragma once

#include "paths/Digraph.h"
#include "paths/PathSearch.h"
#include <limits>

namespace pathverify {

struct TestBudget {
  size_t paths = 1000;
  /// In one path, as `derive` counts them.
  unsigned insertions = std::numeric_limits<unsigned>::max();
  /// Half are for finding the cover.
  size_t steps = 2'000'000;
};

struct TestSummary {
  /// `Complete` if every path within the limit on insertions was visited.
  SearchEnd end;
  size_t paths;
  /// Whether the whole cover was visited, but for paths past that limit.
  bool isCovered;
};

/// Returns whether to go on. The path is valid only during the call.
using TestPathVisitor = llvm::function_ref<bool(llvm::ArrayRef<unsigned> path,
                                                unsigned insertions)>;

/// Visits no path twice.
TestSummary forEachTestPath(const Digraph &graph, Digraph::Ends ends,
                            const TestBudget &budget, TestPathVisitor visit);

} // namespace pathverify
