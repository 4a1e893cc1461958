#include "threads/Cycles.h"

#include "support/LinkedNode.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

llvm::BitVector findRepeatedEdges(const Graph &graph) {
  std::vector<LinkedNode> vertices(graph.places.size() + 1);
  for (const Task &task : graph.tasks)
    vertices.back().successors.push_back(&vertices[task.start.index]);
  for (const Edge &edge : graph.edges)
    vertices[edge.from.index].successors.push_back(&vertices[edge.to.index]);
  std::vector<const LinkedNode *> components(vertices.size());
  for (auto members = llvm::scc_begin<const LinkedNode *>(&vertices.back());
       !members.isAtEnd(); ++members)
    for (const LinkedNode *member : *members)
      components[member - vertices.data()] = members->front();

  llvm::BitVector tasks;
  for (const Task &task : graph.tasks)
    tasks.push_back(task.isReplicated);
  llvm::BitVector repeated(graph.edges.size());
  for (bool isSettled = false; !std::exchange(isSettled, true);)
    for (const auto [index, edge] : llvm::enumerate(graph.edges)) {
      if (repeated.test(index) ||
          (components[edge.from.index] != components[edge.to.index] &&
           !tasks.test(graph.taskOf(edge).index)))
        continue;
      repeated.set(index);
      if (edge.action.kind == Action::Spawn) {
        tasks.set(edge.action.task.index);
        isSettled = false;
      }
    }
  return repeated;
}

} // namespace pathverify::threads
