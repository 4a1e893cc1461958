#include "paths/PathSets.h"
#include "llvm/ADT/STLExtras.h"
#include <deque>

namespace pathverify {
namespace {

/// The nodes that can be inside a path: those that lead to `to`.
std::optional<llvm::BitVector> innerNodes(const Digraph &graph, unsigned from,
                                          unsigned to,
                                          const llvm::BitVector &allowed,
                                          SearchBudget &budget) {
  llvm::BitVector inner(graph.size());
  std::vector<unsigned> pending{to};
  while (!pending.empty()) {
    const llvm::ArrayRef<unsigned> before = graph.predecessors(pending.back());
    pending.pop_back();
    if (!budget.spend(before.size()))
      return std::nullopt;
    for (const unsigned node : before) {
      if (node == from || node == to || !allowed.test(node) || inner.test(node))
        continue;
      inner.set(node);
      pending.push_back(node);
    }
  }
  return inner;
}

} // namespace

std::optional<PathSets> pathSets(const Digraph &graph, unsigned start,
                                 SearchBudget &budget) {
  PathSets sets(graph.size());
  // A path is extended once, so the fixpoint needs no test for change.
  for (std::deque<NodePath> fresh{{start}}; !fresh.empty(); fresh.pop_front()) {
    NodePath &path = fresh.front();
    for (const unsigned next : graph.successors(path.back())) {
      if (!budget.spend(path.size() + 1))
        return std::nullopt;
      if (!llvm::is_contained(path, next))
        fresh.emplace_back(path).push_back(next);
    }
    std::vector<NodePath> &set = sets[path.back()];
    set.push_back(std::move(path));
  }
  return sets;
}

SearchEnd forEachSimplePath(const Digraph &graph, unsigned start, unsigned end,
                            SearchBudget &budget, PathVisitor visit) {
  if (start == end)
    return visit(start) ? SearchEnd::Complete : SearchEnd::Stopped;
  return forEachPathWithin(graph, start, end,
                           llvm::BitVector(graph.size(), true), budget, visit);
}

SearchEnd forEachPathWithin(const Digraph &graph, unsigned from, unsigned to,
                            const llvm::BitVector &allowed,
                            SearchBudget &budget, PathVisitor visit) {
  std::optional<llvm::BitVector> unused =
      innerNodes(graph, from, to, allowed, budget);
  if (!unused)
    return SearchEnd::OutOfBudget;

  NodePath path{from};
  // For each node of the path, the edges that are still to be tried.
  std::vector<llvm::ArrayRef<unsigned>> untried{graph.successors(from)};
  while (!path.empty()) {
    if (untried.back().empty()) {
      unused->set(path.back());
      path.pop_back();
      untried.pop_back();
      continue;
    }
    if (!budget.spend())
      return SearchEnd::OutOfBudget;
    const unsigned next = untried.back().front();
    untried.back() = untried.back().drop_front();
    if (next == to) {
      path.push_back(to);
      if (!visit(path))
        return SearchEnd::Stopped;
      path.pop_back();
    } else if (unused->test(next)) {
      unused->reset(next);
      path.push_back(next);
      untried.push_back(graph.successors(next));
    }
  }
  return SearchEnd::Complete;
}

} // namespace pathverify
