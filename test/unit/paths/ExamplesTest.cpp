// The worked examples of the method, with their exact sets.
#include "paths/Letters.h"
#include "paths/LoopInsertion.h"
#include "paths/SmallLoops.h"
#include "paths/TestPaths.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

enum : unsigned { A, B, C, D, E };

// A: put; if (stopped)   B: put   C: if (stopped)   D: get   E: get
Digraph stackExample() { return graphOf("AB AC BC CD CE DE"); }
Digraph loopExample() { return graphOf("AB BC CD DB CE"); }

std::vector<std::string> simplePaths(const Digraph &graph) {
  const Digraph::Ends ends = *graph.basicEnds();
  std::vector<std::string> paths;
  SearchBudget budget(100'000);
  EXPECT_EQ(forEachSimplePath(graph, ends.start, ends.end, budget,
                              [&](llvm::ArrayRef<unsigned> path) {
                                paths.push_back(spell(path));
                                return true;
                              }),
            SearchEnd::Complete);
  return paths;
}

std::vector<std::string> testedNames(const Digraph &graph,
                                     const TestBudget &budget) {
  std::vector<std::string> paths;
  forEachTestPath(graph, *graph.basicEnds(), budget,
                  [&](llvm::ArrayRef<unsigned> path, unsigned) {
                    paths.push_back(spell(path));
                    return true;
                  });
  return paths;
}

TEST(Digraph, IsBasicWithOneStartOneEndAndNothingAside) {
  EXPECT_EQ(stackExample().basicEnds()->start, A);
  EXPECT_EQ(stackExample().basicEnds()->end, E);
  EXPECT_TRUE(loopExample().isBasic());
  EXPECT_TRUE(Digraph(1).isBasic());
  EXPECT_FALSE(Digraph().isBasic());
  EXPECT_FALSE(graphOf("AC BC").isBasic());
  EXPECT_FALSE(graphOf("AB AC").isBasic());
  EXPECT_FALSE(graphOf("AB BA BC").isBasic());
  EXPECT_FALSE(graphOf("AB AC CC").isBasic());
  EXPECT_FALSE(graphOf("AB CC CB").isBasic());
}

TEST(Digraph, FindsCycles) {
  EXPECT_TRUE(stackExample().isAcyclic());
  EXPECT_FALSE(loopExample().isAcyclic());
  EXPECT_FALSE(graphOf("AB CC").isAcyclic());
}

TEST(Digraph, HoldsAnEdgeOnce) {
  EXPECT_THAT(simplePaths(graphOf("AB AB")), ElementsAre("AB"));
}

TEST(PathSets, OfTheStackExample) {
  SearchBudget budget(1000);
  const PathSets sets = *pathSets(stackExample(), A, budget);
  EXPECT_THAT(spellAll(sets[A]), ElementsAre("A"));
  EXPECT_THAT(spellAll(sets[B]), ElementsAre("AB"));
  EXPECT_THAT(spellAll(sets[C]), ElementsAre("AC", "ABC"));
  EXPECT_THAT(spellAll(sets[D]), ElementsAre("ACD", "ABCD"));
  const auto all = UnorderedElementsAre("ABCDE", "ACDE", "ABCE", "ACE");
  EXPECT_THAT(spellAll(sets[E]), all);
  EXPECT_THAT(simplePaths(stackExample()), all);
}

// B C D E is `u; synch; v; w` and F C G H is `x; synch; y; z`.
TEST(PathSets, OfTwoTasksHoldTheTwelveRunsAndMore) {
  const Digraph graph = graphOf("AB AF BC FC CD CG DE GH EI HI "
                                "BF FB DG GD DH HD EG GE EH HE");
  EXPECT_FALSE(graph.isAcyclic());
  std::vector<std::string> paths = simplePaths(graph);
  EXPECT_THAT(paths, testing::Contains("ABFCDHI"));

  const auto follows = [](std::string path, llvm::StringRef task) {
    std::erase_if(path, [&](char node) { return !task.contains(node); });
    return path == task;
  };
  std::erase_if(paths, [&](const std::string &path) {
    return !follows(path, "BCDE") || !follows(path, "FCGH");
  });
  EXPECT_EQ(paths.size(), 12U);
}

TEST(SmallLoops, OfTheLoopExample) {
  SearchBudget budget(1000);
  const PathSets sets = *loopSets(loopExample(), B, budget);
  EXPECT_THAT(sets[A], IsEmpty());
  EXPECT_THAT(spellAll(sets[B]), ElementsAre("BCDB"));
  EXPECT_THAT(spellAll(sets[C]), ElementsAre("BC"));
  EXPECT_THAT(spellAll(sets[D]), ElementsAre("BCD"));
  EXPECT_THAT(spellAll(sets[E]), ElementsAre("BCE"));

  const llvm::BitVector nodes = loopNodes(loopExample());
  EXPECT_EQ(spell(llvm::to_vector(nodes.set_bits())), "BCD");
  EXPECT_EQ(spell(rotateLoop(pathOf("BCDB"), D)), "DBCD");
}

TEST(LoopInsertion, OfTheLoopExample) {
  const NodePath once = insertLoop(pathOf("ABCE"), 1, pathOf("BCDB"));
  EXPECT_EQ(spell(once), "ABCDBCE");
  EXPECT_EQ(spell(insertLoop(once, 1, pathOf("BCDB"))), "ABCDBCDBCE");
  EXPECT_THAT(testedNames(loopExample(), {.paths = 3}),
              ElementsAre("ABCE", "ABCDBCE", "ABCDBCDBCE"));
}

TEST(TestPaths, ReachAnInnerLoopThroughItsOuterOne) {
  EXPECT_THAT(testedNames(graphOf("AB BC CD DC CB BE"), {.insertions = 2}),
              UnorderedElementsAre("ABE", "ABCBE", "ABCDCBE", "ABCBCBE"));
}

} // namespace
} // namespace pathverify
