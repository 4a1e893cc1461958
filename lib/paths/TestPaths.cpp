#include "paths/TestPaths.h"
#include "paths/LoopInsertion.h"
#include "paths/SmallLoops.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <queue>
#include <set>
#include <tuple>

namespace pathverify {
namespace {

struct TestPath {
  unsigned insertions;
  NodePath nodes;

  bool operator<(const TestPath &other) const {
    return std::forward_as_tuple(insertions, nodes.size(), nodes) <
           std::forward_as_tuple(other.insertions, other.nodes.size(),
                                 other.nodes);
  }
};

/// The paths for which room is kept. Its steps return false once out of budget.
class Cover {
public:
  Cover(const Digraph &graph, Digraph::Ends ends, const TestBudget &limits)
      : graph(graph), limits(limits), budget(limits.steps / 2),
        fromStart(graph.distancesFrom(ends.start)),
        toEnd(graph.distancesTo(ends.end)) {
    isWhole = coverEdges() && (limits.insertions < 1 || coverLoops()) &&
              (limits.insertions < 2 || coverNestedLoops());
  }

  std::set<TestPath> paths;
  bool isWhole = false;

private:
  bool isOnAPath(unsigned node) const {
    return fromStart[node] != Digraph::Unreachable &&
           toEnd[node] != Digraph::Unreachable;
  }

  static unsigned nearest(llvm::ArrayRef<unsigned> nodes,
                          const std::vector<unsigned> &distance) {
    return *std::ranges::min_element(
        nodes, {}, [&](unsigned node) { return distance[node]; });
  }

  /// A shortest path from the start to the end that has `middle` in it.
  NodePath pathThrough(llvm::ArrayRef<unsigned> middle) const {
    NodePath path(middle.rbegin(), middle.rend());
    while (fromStart[path.back()] != 0)
      path.push_back(nearest(graph.predecessors(path.back()), fromStart));
    std::ranges::reverse(path);
    while (toEnd[path.back()] != 0)
      path.push_back(nearest(graph.successors(path.back()), toEnd));
    return path;
  }

  bool add(const NodePath &nodes) {
    if (!budget.spend(nodes.size()))
      return false;
    TestPath path{static_cast<unsigned>(derive(nodes).insertions.size()),
                  nodes};
    if (path.insertions > limits.insertions || paths.contains(path))
      return true;
    if (paths.size() == limits.paths)
      return false;
    paths.insert(std::move(path));
    return true;
  }

  bool coverEdges() {
    llvm::DenseSet<std::pair<unsigned, unsigned>> covered;
    for (unsigned from = 0; from < graph.size(); ++from) {
      for (const unsigned to : graph.successors(from)) {
        if (!isOnAPath(from) || !isOnAPath(to) || covered.contains({from, to}))
          continue;
        const NodePath path = pathThrough({from, to});
        if (!add(path))
          return false;
        for (size_t index = 1; index < path.size(); ++index)
          covered.insert({path[index - 1], path[index]});
      }
    }
    return true;
  }

  bool coverLoops() {
    const auto cover = [&](llvm::ArrayRef<unsigned> loop) {
      if (!isOnAPath(loop.front()))
        return true;
      loops.push_back(rotateLoop(loop, nearest(loop, fromStart)));
      return add(pathThrough(loops.back()));
    };
    return forEachSmallLoop(graph, budget, cover) == SearchEnd::Complete;
  }

  bool coverNestedLoops() {
    for (const NodePath &outer : loops) {
      for (const NodePath &inner : loops) {
        if (!budget.spend(outer.size() + inner.size()))
          return false;
        const llvm::DenseSet<unsigned> onInner(inner.begin(), inner.end());
        const auto shared = llvm::find_if(
            outer, [&](unsigned node) { return onInner.contains(node); });
        if (shared != outer.end() &&
            !add(pathThrough(insertLoop(outer, shared - outer.begin(),
                                        rotateLoop(inner, *shared)))))
          return false;
      }
    }
    return true;
  }

  const Digraph &graph;
  const TestBudget &limits;
  SearchBudget budget;
  std::vector<unsigned> fromStart, toEnd;
  /// Each begins at its node that is nearest to the start.
  std::vector<NodePath> loops;
};

/// Every path in order, by a best-first search over their prefixes. That finds
/// each once, where making the insertions would find it once for each order.
class OrderedPaths {
public:
  OrderedPaths(const Digraph &graph, Digraph::Ends ends,
               const TestBudget &limits)
      : graph(graph), maxInsertions(limits.insertions),
        budget(limits.steps / 2), toEnd(graph.distancesTo(ends.end)),
        inLoop(loopNodes(graph)) {
    if (toEnd[ends.start] != Digraph::Unreachable)
      offer({ends.start, None, None, 0, 0});
  }

  /// Nothing after the last, or once out of budget.
  std::optional<TestPath> next() {
    while (!frontier.empty() && !isOutOfBudget) {
      const size_t index = frontier.top().index;
      frontier.pop();
      const Prefix prefix = prefixes[index];
      for (const unsigned node : graph.successors(prefix.last))
        extend(index, node);
      if (toEnd[prefix.last] == 0 && spend(prefix.edges))
        return TestPath{prefix.insertions, nodesOf(index)};
    }
    return std::nullopt;
  }

  bool isOutOfBudget = false;

private:
  static constexpr size_t None = ~size_t(0);

  struct Prefix {
    unsigned last;
    /// What comes before the last node: in full, and with the loops taken out.
    size_t before, beforeInBase;
    unsigned edges, insertions;
  };

  struct Candidate {
    unsigned insertions, leastEdges;
    size_t index;

    // The greatest is taken next. Among equals that is the newest, so that one
    // path is finished before its many rivals are begun.
    bool operator<(const Candidate &other) const {
      return std::tie(other.insertions, other.leastEdges, index) <
             std::tie(insertions, leastEdges, other.index);
    }
  };

  bool spend(size_t steps) {
    isOutOfBudget |= !budget.spend(steps);
    return !isOutOfBudget;
  }

  void offer(const Prefix &prefix) {
    frontier.push({prefix.insertions, prefix.edges + toEnd[prefix.last],
                   prefixes.size()});
    prefixes.push_back(prefix);
  }

  /// Where `node` is in a prefix with its loops taken out.
  size_t findInBase(size_t index, unsigned node) {
    // A loop consists of loop nodes, so the search can stop at any other.
    for (; index != None && inLoop.test(prefixes[index].last) && spend(1);
         index = prefixes[index].beforeInBase)
      if (prefixes[index].last == node)
        return index;
    return None;
  }

  void extend(size_t index, unsigned node) {
    if (!spend(1) || toEnd[node] == Digraph::Unreachable)
      return;
    Prefix longer{node, index, index, prefixes[index].edges + 1,
                  prefixes[index].insertions};
    if (const size_t earlier = findInBase(index, node); earlier != None) {
      if (longer.insertions++ == maxInsertions)
        return;
      longer.beforeInBase = prefixes[earlier].beforeInBase;
    }
    offer(longer);
  }

  NodePath nodesOf(size_t index) const {
    NodePath nodes;
    for (; index != None; index = prefixes[index].before)
      nodes.push_back(prefixes[index].last);
    std::ranges::reverse(nodes);
    return nodes;
  }

  const Digraph &graph;
  unsigned maxInsertions;
  SearchBudget budget;
  std::vector<unsigned> toEnd;
  llvm::BitVector inLoop;
  std::vector<Prefix> prefixes;
  std::priority_queue<Candidate> frontier;
};

} // namespace

TestSummary forEachTestPath(const Digraph &graph, Digraph::Ends ends,
                            const TestBudget &budget, TestPathVisitor visit) {
  Cover cover(graph, ends, budget);
  std::set<TestPath> &owed = cover.paths;
  size_t visited = 0;
  const auto goOnAfter = [&](const TestPath &path) {
    ++visited;
    owed.erase(path);
    return visit(path.nodes, path.insertions);
  };
  const auto summary = [&](SearchEnd end) {
    return TestSummary{end, visited, cover.isWhole && owed.empty()};
  };

  OrderedPaths ordered(graph, ends, budget);
  std::optional<TestPath> path;
  while ((path = ordered.next()) &&
         (owed.contains(*path) || visited + owed.size() < budget.paths))
    if (!goOnAfter(*path))
      return summary(SearchEnd::Stopped);
  if (!path && !ordered.isOutOfBudget)
    return summary(SearchEnd::Complete);

  // All that come before these in the order have been visited or passed over.
  while (!owed.empty())
    if (!goOnAfter(owed.extract(owed.begin()).value()))
      return summary(SearchEnd::Stopped);
  return summary(SearchEnd::OutOfBudget);
}

} // namespace pathverify
