#include "paths/SmallLoops.h"
#include "support/LinkedNode.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace pathverify {

std::optional<PathSets> loopSets(const Digraph &graph, unsigned node,
                                 SearchBudget &budget) {
  std::optional<PathSets> sets = pathSets(graph, node, budget);
  if (!sets)
    return std::nullopt;
  std::vector<NodePath> loops;
  for (const unsigned last : graph.predecessors(node))
    for (const NodePath &path : (*sets)[last])
      loops.emplace_back(path).push_back(node);
  std::ranges::sort(loops, {},
                    [](const NodePath &loop) { return loop.size(); });
  (*sets)[node] = std::move(loops);
  return sets;
}

llvm::BitVector loopNodes(const Digraph &graph) {
  std::vector<LinkedNode> linked(graph.size());
  LinkedNode root;
  for (unsigned node = 0; node < graph.size(); ++node) {
    root.successors.push_back(&linked[node]);
    for (const unsigned next : graph.successors(node))
      linked[node].successors.push_back(&linked[next]);
  }
  llvm::BitVector found(graph.size());
  for (auto component = llvm::scc_begin<const LinkedNode *>(&root);
       !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (const LinkedNode *node : *component)
        found.set(node - linked.data());
  return found;
}

SearchEnd forEachSmallLoopOf(const Digraph &graph, unsigned node,
                             SearchBudget &budget, PathVisitor visit) {
  return forEachPathWithin(graph, node, node, loopNodes(graph), budget, visit);
}

SearchEnd forEachSmallLoop(const Digraph &graph, SearchBudget &budget,
                           PathVisitor visit) {
  llvm::BitVector remaining = loopNodes(graph);
  for (unsigned node = 0; node < graph.size(); ++node) {
    if (!remaining.test(node))
      continue;
    const SearchEnd end =
        forEachPathWithin(graph, node, node, remaining, budget, visit);
    if (end != SearchEnd::Complete)
      return end;
    remaining.reset(node);
  }
  return SearchEnd::Complete;
}

NodePath rotateLoop(llvm::ArrayRef<unsigned> loop, unsigned node) {
  NodePath rotated = loop.drop_back().vec();
  std::ranges::rotate(rotated, llvm::find(rotated, node));
  rotated.push_back(node);
  return rotated;
}

} // namespace pathverify
