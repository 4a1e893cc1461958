#include "paths/Digraph.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

unsigned Digraph::addNode() {
  nodes.emplace_back();
  return size() - 1;
}

void Digraph::addEdge(unsigned from, unsigned to) {
  if (hasEdge(from, to))
    return;
  nodes[from].successors.push_back(to);
  nodes[to].predecessors.push_back(from);
}

bool Digraph::hasEdge(unsigned from, unsigned to) const {
  // Searching the shorter list keeps a wide switch and its join linear.
  return successors(from).size() < predecessors(to).size()
             ? llvm::is_contained(successors(from), to)
             : llvm::is_contained(predecessors(to), from);
}

std::vector<unsigned> Digraph::distances(unsigned origin,
                                         Neighbours Edges::*direction) const {
  std::vector<unsigned> distance(size(), Unreachable);
  distance[origin] = 0;
  std::vector<unsigned> queue{origin};
  for (size_t head = 0; head < queue.size(); ++head) {
    const unsigned node = queue[head];
    for (const unsigned next : nodes[node].*direction) {
      if (distance[next] != Unreachable)
        continue;
      distance[next] = distance[node] + 1;
      queue.push_back(next);
    }
  }
  return distance;
}

std::vector<unsigned> Digraph::distancesFrom(unsigned node) const {
  return distances(node, &Edges::successors);
}

std::vector<unsigned> Digraph::distancesTo(unsigned node) const {
  return distances(node, &Edges::predecessors);
}

std::optional<unsigned> Digraph::findEnd(Neighbours Edges::*direction) const {
  for (unsigned node = 0; node < size(); ++node)
    if ((nodes[node].*direction).empty())
      return node;
  return std::nullopt;
}

std::optional<Digraph::Ends> Digraph::basicEnds() const {
  const std::optional<unsigned> start = findEnd(&Edges::predecessors);
  const std::optional<unsigned> end = findEnd(&Edges::successors);
  // A second start or end would be out of the first one's reach.
  if (!start || !end ||
      llvm::is_contained(distancesFrom(*start), Unreachable) ||
      llvm::is_contained(distancesTo(*end), Unreachable))
    return std::nullopt;
  return Ends{*start, *end};
}

// Removes nodes with no edge in until none is left; a cycle never loses one.
bool Digraph::isAcyclic() const {
  std::vector<unsigned> edgesIn(size());
  std::vector<unsigned> removed;
  for (unsigned node = 0; node < size(); ++node) {
    edgesIn[node] = predecessors(node).size();
    if (edgesIn[node] == 0)
      removed.push_back(node);
  }
  for (size_t head = 0; head < removed.size(); ++head)
    for (const unsigned next : successors(removed[head]))
      if (--edgesIn[next] == 0)
        removed.push_back(next);
  return removed.size() == size();
}

} // namespace pathverify
