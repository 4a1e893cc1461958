// The theorems of the method on random graphs, against trying every path.
#include "paths/Letters.h"
#include "paths/LoopInsertion.h"
#include "paths/SmallLoops.h"
#include "paths/TestPaths.h"
#include <algorithm>
#include <gtest/gtest.h>
#include <random>
#include <set>

namespace pathverify {
namespace {

using Paths = std::multiset<NodePath>;

constexpr unsigned Seeds = 150;
constexpr size_t Plenty = 10'000'000;

/// Node 0 has no edge in and the last has none out; the rest is chance.
Digraph randomGraph(std::mt19937 &random) {
  Digraph graph(2 + random() % 5);
  const unsigned backwards = random() % 40;
  for (unsigned from = 0; from + 1 < graph.size(); ++from)
    for (unsigned to = 1; to < graph.size(); ++to)
      if (random() % 100 < (from < to ? 55 : backwards))
        graph.addEdge(from, to);
  return graph;
}

void forRandomGraphs(llvm::function_ref<void(const Digraph &)> check,
                     bool onlyBasic = true) {
  for (unsigned seed = 0; seed < Seeds; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    Digraph graph = randomGraph(random);
    while (onlyBasic && !graph.isBasic())
      graph = randomGraph(random);
    check(graph);
  }
}

/// Every path between the two with at most that many nodes.
Paths allPaths(const Digraph &graph, unsigned from, unsigned to,
               size_t maxNodes) {
  Paths found;
  for (std::vector<NodePath> pending{{from}}; !pending.empty();) {
    const NodePath path = pending.back();
    pending.pop_back();
    if (path.back() == to)
      found.insert(path);
    if (path.size() < maxNodes)
      for (const unsigned next : graph.successors(path.back()))
        pending.emplace_back(path).push_back(next);
  }
  return found;
}

bool repeats(llvm::ArrayRef<unsigned> path) {
  return std::set(path.begin(), path.end()).size() < path.size();
}

Paths simplePaths(const Digraph &graph, unsigned from, unsigned to) {
  Paths paths = allPaths(graph, from, to, graph.size());
  std::erase_if(paths, repeats);
  return paths;
}

Paths smallLoops(const Digraph &graph, unsigned node) {
  Paths loops = allPaths(graph, node, node, graph.size() + 1);
  std::erase_if(loops, [](llvm::ArrayRef<unsigned> loop) {
    return loop.size() == 1 || repeats(loop.drop_back());
  });
  return loops;
}

auto collectInto(Paths &paths) {
  return [&paths](llvm::ArrayRef<unsigned> path) {
    paths.insert(path.vec());
    return true;
  };
}

Paths setOf(const std::vector<NodePath> &paths) {
  return {paths.begin(), paths.end()};
}

TEST(Theorems, BasicMeansEveryNodeIsBetweenTheEnds) {
  const auto check = [](const Digraph &graph) {
    std::set<unsigned> between;
    for (const NodePath &path :
         allPaths(graph, 0, graph.size() - 1, 2 * graph.size() - 2))
      between.insert(path.begin(), path.end());
    EXPECT_EQ(graph.isBasic(), between.size() == graph.size());
  };
  forRandomGraphs(check, /*onlyBasic=*/false);
}

TEST(Theorems, NoPathRepeatsANodeExactlyWhenAcyclic) {
  unsigned acyclic = 0;
  forRandomGraphs([&](const Digraph &graph) {
    const Paths paths = allPaths(graph, 0, graph.size() - 1, 2 * graph.size());
    EXPECT_EQ(graph.isAcyclic(), llvm::none_of(paths, repeats));
    acyclic += graph.isAcyclic();
  });
  EXPECT_GT(acyclic, Seeds / 5);
  EXPECT_LT(acyclic, Seeds - Seeds / 5);
}

TEST(Theorems, PathSetsHoldExactlyThePathsWithoutRepetition) {
  const auto check = [](const Digraph &graph) {
    SearchBudget budget(Plenty);
    const PathSets sets = *pathSets(graph, 0, budget);
    for (unsigned node = 0; node < graph.size(); ++node) {
      Paths streamed;
      forEachSimplePath(graph, 0, node, budget, collectInto(streamed));
      EXPECT_EQ(streamed, simplePaths(graph, 0, node));
      EXPECT_EQ(setOf(sets[node]), streamed);
    }
  };
  forRandomGraphs(check, /*onlyBasic=*/false);
}

TEST(Theorems, LoopSetsHoldExactlyTheSmallLoops) {
  const auto check = [](const Digraph &graph) {
    SearchBudget budget(Plenty);
    Paths cycles, everyLoop, rotations;
    for (unsigned node = 0; node < graph.size(); ++node) {
      Paths streamed;
      forEachSmallLoopOf(graph, node, budget, collectInto(streamed));
      EXPECT_EQ(streamed, smallLoops(graph, node));
      EXPECT_EQ(setOf((*loopSets(graph, node, budget))[node]), streamed);
      EXPECT_EQ(loopNodes(graph).test(node), !streamed.empty());
      everyLoop.merge(streamed);
    }
    forEachSmallLoop(graph, budget, collectInto(cycles));
    for (const NodePath &cycle : cycles)
      for (const unsigned node : llvm::drop_begin(cycle))
        rotations.insert(rotateLoop(cycle, node));
    EXPECT_EQ(rotations, everyLoop);
  };
  forRandomGraphs(check, /*onlyBasic=*/false);
}

TEST(Theorems, InsertionsGiveAllPathsAndNothingElse) {
  constexpr size_t MaxNodes = 9;
  forRandomGraphs([](const Digraph &graph) {
    std::vector<Paths> loops;
    for (unsigned node = 0; node < graph.size(); ++node)
      loops.push_back(smallLoops(graph, node));
    Paths found;
    for (Paths pending = simplePaths(graph, 0, graph.size() - 1);
         !pending.empty();) {
      const NodePath path = pending.extract(pending.begin()).value();
      if (path.size() > MaxNodes || found.contains(path))
        continue;
      found.insert(path);
      for (size_t position = 0; position < path.size(); ++position)
        for (const NodePath &loop : loops[path[position]])
          pending.insert(insertLoop(path, position, loop));
    }
    EXPECT_EQ(found, allPaths(graph, 0, graph.size() - 1, MaxNodes));
  });
}

TEST(Theorems, ADerivationRebuildsItsPath) {
  forRandomGraphs([](const Digraph &graph) {
    for (const NodePath &path : allPaths(graph, 0, graph.size() - 1, 9)) {
      auto [rebuilt, insertions] = derive(path);
      EXPECT_FALSE(repeats(rebuilt));
      for (const auto &[position, loop] : insertions) {
        EXPECT_FALSE(repeats(llvm::ArrayRef(loop).drop_back()));
        rebuilt = insertLoop(rebuilt, position, loop);
      }
      EXPECT_EQ(rebuilt, path);
    }
  });
}

/// Also checks what holds under any budget: real paths, in order, none twice.
std::pair<Paths, TestSummary> testPaths(const Digraph &graph,
                                        const TestBudget &budget) {
  Paths paths;
  std::pair<unsigned, size_t> rank;
  const auto visit = [&](llvm::ArrayRef<unsigned> path, unsigned insertions) {
    EXPECT_EQ(path.front(), 0U);
    EXPECT_EQ(path.back(), graph.size() - 1);
    for (size_t index = 1; index < path.size(); ++index)
      EXPECT_TRUE(graph.hasEdge(path[index - 1], path[index]));
    EXPECT_EQ(insertions, derive(path).insertions.size());
    EXPECT_LE(insertions, budget.insertions);
    EXPECT_LE(rank, std::pair(insertions, path.size()));
    rank = {insertions, path.size()};
    EXPECT_FALSE(paths.contains(path.vec())) << spell(path);
    paths.insert(path.vec());
    return true;
  };
  const TestSummary summary =
      forEachTestPath(graph, {0, graph.size() - 1}, budget, visit);
  EXPECT_EQ(summary.paths, paths.size());
  EXPECT_LE(summary.paths, budget.paths);
  return {paths, summary};
}

TEST(TestPaths, AreAllThoseWithinTheLimitOnInsertions) {
  const auto check = [](const Digraph &graph) {
    const auto [paths, summary] =
        testPaths(graph, {.paths = Plenty, .insertions = 1, .steps = Plenty});
    Paths expected = allPaths(graph, 0, graph.size() - 1, 2 * graph.size() - 2);
    std::erase_if(expected, [](const NodePath &path) {
      return derive(path).insertions.size() > 1;
    });
    EXPECT_EQ(paths, expected);
    EXPECT_EQ(summary.end, SearchEnd::Complete);
  };
  forRandomGraphs(check, /*onlyBasic=*/false);
}

bool takesLoop(const Paths &paths, const NodePath &loop) {
  return llvm::any_of(loop, [&](unsigned node) {
    return llvm::any_of(paths, [&](const NodePath &path) {
      return !std::ranges::search(path, rotateLoop(loop, node)).empty();
    });
  });
}

TEST(TestPaths, TakeEverySmallLoopWhenTheySayTheyDo) {
  unsigned covered = 0;
  forRandomGraphs([&](const Digraph &graph) {
    for (const size_t steps : {size_t(600), Plenty}) {
      const auto [paths, summary] =
          testPaths(graph, {.paths = 40, .steps = steps});
      if (!summary.isCovered || graph.isAcyclic())
        continue;
      ++covered;
      for (unsigned node = 0; node < graph.size(); ++node)
        for (const NodePath &loop : smallLoops(graph, node))
          EXPECT_TRUE(takesLoop(paths, loop)) << spell(loop);
    }
  });
  EXPECT_GT(covered, Seeds / 2);
}

} // namespace
} // namespace pathverify
