#include "threads/MayHappenInParallel.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

llvm::SmallVector<EdgeId, 2> partnersOf(const Graph &graph,
                                        const Edge &meeting) {
  const TaskId own = graph.taskOf(meeting);
  llvm::SmallVector<EdgeId, 2> partners;
  for (const auto [index, edge] : llvm::enumerate(graph.edges))
    if (edge.action.kind == Action::Meet &&
        edge.action.resource == meeting.action.resource &&
        (graph.taskOf(edge) != own || graph[own].isReplicated))
      partners.emplace_back(index);
  return partners;
}

std::vector<MayHappenInParallel::Step>
MayHappenInParallel::stepsOf(const Graph &graph) {
  std::vector<Step> steps;
  for (const Task &task : graph.tasks)
    if (task.isReplicated)
      steps.push_back(
          {{task.start.index}, {task.start.index, task.start.index}});
  for (const Edge &edge : graph.edges) {
    const unsigned from = edge.from.index;
    const unsigned to = edge.to.index;
    const Task *other = edge.action.task ? &graph[edge.action.task] : nullptr;
    if (edge.action.kind == Action::Meet) {
      for (const EdgeId partner : partnersOf(graph, edge))
        steps.push_back(
            {{from, graph[partner].from.index}, {to, graph[partner].to.index}});
    } else if (!other) {
      steps.push_back({{from}, {to}});
    } else if (edge.action.kind == Action::Join) {
      steps.push_back({{from, other->end.index}, {to, other->end.index}});
    } else if (other->isReplicated) {
      steps.push_back({{from}, {to, other->start.index}});
    } else {
      const unsigned idle = graph.places.size() + edge.action.task.index;
      for (const unsigned before : {idle, other->end.index})
        steps.push_back({{from, before}, {to, other->start.index}});
    }
  }
  return steps;
}

void MayHappenInParallel::pair(unsigned first, unsigned second) {
  if (rows[first].test(second))
    return;
  rows[first].set(second);
  rows[second].set(first);
  changed.set(first);
  changed.set(second);
}

void MayHappenInParallel::take(const Step &step) {
  const unsigned first = step.before.front();
  const unsigned last = step.before.back();
  if (step.before.size() == 1 ? !reachable.test(first)
                              : !rows[first].test(last))
    return;
  llvm::BitVector bystanders = rows[first];
  bystanders &= rows[last];
  for (const unsigned place : step.after) {
    if (!reachable.test(place))
      changed.set(place);
    reachable.set(place);
    llvm::BitVector added = bystanders;
    added.reset(rows[place]);
    for (const unsigned other : added.set_bits())
      pair(place, other);
  }
  if (step.after.size() == 2)
    pair(step.after.front(), step.after.back());
}

MayHappenInParallel::MayHappenInParallel(const Graph &graph) {
  if (graph.places.size() > MaxPlaces)
    return;
  const unsigned size = graph.places.size() + graph.tasks.size();
  rows.assign(size, llvm::BitVector(size));
  reachable = changed = llvm::BitVector(size);
  std::vector<unsigned> initial{graph[Graph::Root].start.index};
  for (unsigned idle = graph.places.size() + 1; idle < size; ++idle)
    initial.push_back(idle);
  for (const auto [index, place] : llvm::enumerate(initial)) {
    reachable.set(place);
    changed.set(place);
    for (const unsigned other : llvm::ArrayRef(initial).take_front(index))
      pair(place, other);
  }

  const std::vector<Step> steps = stepsOf(graph);
  while (changed.any()) {
    const llvm::BitVector stale = std::exchange(changed, llvm::BitVector(size));
    for (const Step &step : steps)
      if (llvm::any_of(step.before, [&](unsigned place) {
            return stale.test(place) || changed.test(place);
          }))
        take(step);
  }
}

} // namespace pathverify::threads
