#include "threads/OneOrder.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SparseBitVector.h"

namespace pathverify::threads {

using Locks = llvm::SparseBitVector<>;

/// Those that a task may hold at each place.
static std::vector<Locks> holdingsIn(const Graph &graph) {
  std::vector<Locks> held(graph.places.size());
  std::vector<EdgeId> pending;
  for (size_t edge = graph.edges.size(); edge-- > 0;)
    pending.emplace_back(edge);
  while (!pending.empty()) {
    const Edge &edge = graph[pending.back()];
    pending.pop_back();
    Locks after = held[edge.from.index];
    if (edge.action.kind == Action::Lock ||
        edge.action.kind == Action::LockShared)
      after.set(edge.action.resource.index);
    else if (edge.action.kind == Action::Unlock)
      after.reset(edge.action.resource.index);
    if (const bool hasGrown = held[edge.to.index] |= after; hasGrown)
      llvm::append_range(pending, graph[edge.to].edges);
  }
  return held;
}

/// `inside` has for each lock those that are taken while it is held.
static bool hasNoCycle(const std::vector<Locks> &inside) {
  std::vector<unsigned> outer(inside.size());
  for (const Locks &locks : inside)
    for (const unsigned lock : locks)
      ++outer[lock];
  std::vector<unsigned> sorted;
  for (const auto [lock, count] : llvm::enumerate(outer))
    if (count == 0)
      sorted.push_back(lock);
  for (size_t next = 0; next < sorted.size(); ++next)
    for (const unsigned lock : inside[sorted[next]])
      if (--outer[lock] == 0)
        sorted.push_back(lock);
  return sorted.size() == inside.size();
}

bool keepOneOrder(const Graph &graph, size_t resources) {
  const std::vector<Locks> held = holdingsIn(graph);
  std::vector<TaskId> starters(graph.tasks.size());
  for (const Edge &edge : graph.edges)
    if (edge.action.kind == Action::Spawn)
      starters[edge.action.task.index] = graph.taskOf(edge);
  std::vector<Locks> inside(resources);
  for (const Edge &edge : graph.edges) {
    const Action &action = edge.action;
    const Locks &holds = held[edge.from.index];
    const TaskId task = graph.taskOf(edge);
    if (action.kind == Action::End && task != Graph::Root && !holds.empty())
      return false;
    if (!action.waits)
      continue;
    if (action.kind == Action::Lock || action.kind == Action::LockShared)
      for (const unsigned lock : holds)
        inside[lock].set(action.resource.index);
    else if (action.kind != Action::Join || !holds.empty() ||
             starters[action.task.index] != task)
      return false;
  }
  return hasNoCycle(inside);
}

} // namespace pathverify::threads
