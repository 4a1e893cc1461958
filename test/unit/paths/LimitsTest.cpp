// Graphs that are very deep, or have too many paths to list.
#include "paths/LoopInsertion.h"
#include "paths/SmallLoops.h"
#include "paths/TestPaths.h"
#include <gtest/gtest.h>
#include <set>

namespace pathverify {
namespace {

/// Node 0 is the start, and the last node is the end.
Digraph branchesInARow(unsigned count) {
  Digraph graph(3 * count + 1);
  for (unsigned fork = 0; fork < 3 * count; fork += 3) {
    for (const unsigned arm : {fork + 1, fork + 2}) {
      graph.addEdge(fork, arm);
      graph.addEdge(arm, fork + 3);
    }
  }
  return graph;
}

bool goOn(llvm::ArrayRef<unsigned>) { return true; }

TEST(Limits, ALongLoopNeedsNoDeepRecursion) {
  constexpr unsigned Size = 100'000;
  Digraph graph(Size);
  for (unsigned node = 1; node < Size; ++node)
    graph.addEdge(node - 1, node);
  EXPECT_TRUE(graph.isAcyclic());
  graph.addEdge(Size - 2, 1);
  EXPECT_TRUE(graph.isBasic());
  EXPECT_FALSE(graph.isAcyclic());
  EXPECT_EQ(loopNodes(graph).count(), Size - 2);

  SearchBudget budget(3 * Size);
  EXPECT_EQ(forEachSimplePath(graph, 0, Size - 1, budget, goOn),
            SearchEnd::Complete);
}

TEST(Limits, TooManyPathsEndTheSearch) {
  const Digraph graph = branchesInARow(40);
  SearchBudget forSets(10'000), forLoops(10'000), forStream(10'000);
  EXPECT_FALSE(pathSets(graph, 0, forSets));
  EXPECT_FALSE(loopSets(graph, 0, forLoops));
  EXPECT_EQ(forEachSimplePath(graph, 0, graph.size() - 1, forStream, goOn),
            SearchEnd::OutOfBudget);
}

TEST(Limits, AVisitorCanStopTheSearch) {
  const Digraph graph = branchesInARow(40);
  SearchBudget budget(10'000);
  unsigned seen = 0;
  EXPECT_EQ(forEachSimplePath(graph, 0, graph.size() - 1, budget,
                              [&](auto) { return ++seen < 3; }),
            SearchEnd::Stopped);
  EXPECT_EQ(seen, 3U);

  const TestSummary summary = forEachTestPath(
      graph, *graph.basicEnds(), {}, [](auto, unsigned) { return false; });
  EXPECT_EQ(summary.end, SearchEnd::Stopped);
  EXPECT_EQ(summary.paths, 1U);
  EXPECT_FALSE(summary.isCovered);
}

TEST(Limits, ManyBranchesDoNotCrowdOutTheLoops) {
  Digraph graph = branchesInARow(40);
  const unsigned outer = graph.size() - 1, inner = graph.addNode();
  graph.addEdge(outer, inner);
  graph.addEdge(inner, inner);
  graph.addEdge(inner, outer);
  graph.addEdge(outer, graph.addNode());

  std::set<unsigned> depths;
  const TestSummary summary =
      forEachTestPath(graph, *graph.basicEnds(), {.paths = 100},
                      [&](auto, unsigned insertions) {
                        return depths.insert(insertions), true;
                      });
  EXPECT_EQ(summary.end, SearchEnd::OutOfBudget);
  EXPECT_EQ(summary.paths, 100U);
  EXPECT_TRUE(summary.isCovered);
  EXPECT_EQ(depths, (std::set<unsigned>{0, 1, 2, 3}));
}

TEST(Limits, TooManySmallLoopsLeaveTheCoverIncomplete) {
  Digraph graph = branchesInARow(40);
  const unsigned last = graph.size() - 1;
  graph.addEdge(last, 0);
  graph.addEdge(graph.addNode(), 0);
  graph.addEdge(last, graph.addNode());

  std::set<unsigned> nodes;
  const TestSummary summary =
      forEachTestPath(graph, *graph.basicEnds(), {.paths = 100},
                      [&](llvm::ArrayRef<unsigned> path, unsigned) {
                        nodes.insert(path.begin(), path.end());
                        return true;
                      });
  EXPECT_FALSE(summary.isCovered);
  EXPECT_EQ(nodes.size(), graph.size());
}

TEST(Limits, NoStepsGiveNoPaths) {
  const Digraph graph = branchesInARow(2);
  const TestSummary summary =
      forEachTestPath(graph, *graph.basicEnds(), {.steps = 0},
                      [](auto, unsigned) { return true; });
  EXPECT_EQ(summary.end, SearchEnd::OutOfBudget);
  EXPECT_EQ(summary.paths, 0U);
}

} // namespace
} // namespace pathverify
