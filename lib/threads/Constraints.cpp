#include "threads/Constraints.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify::threads {

constexpr int32_t MaxSaturation = 1024;

Constraints::Constraints(const TaskSystem &system, const Graph &graph,
                         llvm::BitVector usable)
    : system(system), graph(graph), usable(std::move(usable)),
      places(graph.places.size()), resources(system.resources.size()),
      uses(system.resources.size()) {
  for (const auto [index, edge] : llvm::enumerate(graph.edges))
    if (edge.action.usesNumber())
      uses[edge.action.resource.index].emplace_back(index);
  findSections();
  track(Graph::Root);
}

void Constraints::findSections() {
  std::vector<llvm::SmallVector<EdgeId, 2>> arriving(graph.places.size());
  for (const auto [index, edge] : llvm::enumerate(graph.edges))
    arriving[edge.to.index].emplace_back(index);
  for (const auto [index, edges] : llvm::enumerate(uses)) {
    const ResourceId resource(index);
    // The places after an acquisition, or before a release, up to the next use.
    const auto spread = [&](bool forwards) {
      llvm::BitVector reached(graph.places.size());
      std::vector<EdgeId> pending;
      for (const EdgeId id : uses[resource.index])
        if (forwards ? graph[id].action.acquires()
                     : graph[id].action.releases())
          pending.push_back(id);
      while (!pending.empty()) {
        const Edge &edge = graph[pending.back()];
        pending.pop_back();
        const PlaceId place = forwards ? edge.to : edge.from;
        if (reached.test(place.index))
          continue;
        reached.set(place.index);
        for (const EdgeId next :
             forwards ? graph[place].edges : arriving[place.index])
          if (graph[next].action.resource != resource)
            pending.push_back(next);
      }
      return reached;
    };
    sections.push_back(spread(true));
    sections.back() &= spread(false);
  }
}

bool Constraints::notices(const Edge &edge) const {
  const Action &action = edge.action;
  if (tracks(edge.from) != tracks(edge.to))
    return true;
  if (action.usesNumber())
    return tracks(action.resource);
  if (action.kind == Action::End)
    return tracks(edge.from);
  if (action.task)
    return tracks(edge.from) || tracks(graph[action.task].start) ||
           tracks(graph[action.task].end);
  return action.kind != Action::Skip;
}

void Constraints::track(TaskId id) {
  const Task &task = graph[id];
  for (const auto [index, place] : llvm::enumerate(graph.places))
    if (place.task == id && !(task.isReplicated && PlaceId(index) == task.end))
      places.set(index);
}

void Constraints::track(ResourceId resource) {
  resources.set(resource.index);
  places |= sections[resource.index];
}

// A count means nothing while a task may add to it at will, and that task is
// held back only by what it waits for. Tracking part of such a chain would make
// more tuples than tracking all of it.
void Constraints::trackSuppliers(ResourceId first) {
  llvm::SetVector<ResourceId> chain;
  llvm::SetVector<TaskId> suppliers;
  chain.insert(first);
  for (size_t next = 0; next < chain.size(); ++next) {
    const ResourceId resource = chain[next];
    track(resource);
    if (system[resource].kind != Resource::Counter &&
        system[resource].kind != Resource::Barrier)
      continue;
    for (const EdgeId id : uses[resource.index]) {
      const Edge &use = graph[id];
      const TaskId task = graph.taskOf(use);
      if (use.action.acquires() || use.action.expected || tracks(use.from) ||
          !suppliers.insert(task))
        continue;
      track(task);
      for (const Edge &edge : graph.edges)
        if (edge.action.kind == Action::Take && graph.taskOf(edge) == task &&
            usable.test(edge.action.resource.index))
          chain.insert(edge.action.resource);
    }
  }
}

bool Constraints::refine(const Flaw &flaw) {
  const size_t before = places.count() + resources.count();
  const auto hasGrown = [&] {
    return places.count() + resources.count() > before;
  };
  if (flaw.resource && !usable.test(flaw.resource.index))
    return false;
  if (flaw.resource && !tracks(flaw.resource))
    trackSuppliers(flaw.resource);
  if (flaw.place && !tracks(flaw.place))
    for (const unsigned resource : usable.set_bits())
      if (sections[resource].test(flaw.place.index))
        trackSuppliers(ResourceId(resource));
  if (!hasGrown() && !flaw.resource)
    track(flaw.task ? flaw.task : graph[flaw.place].task);
  if (hasGrown())
    return true;
  saturatesAt *= 4;
  return !isSaturated();
}

bool Constraints::isSaturated() const { return saturatesAt > MaxSaturation; }

void Constraints::trackEverything() {
  for (size_t task = 0; task < graph.tasks.size(); ++task)
    track(TaskId(task));
  resources = usable;
  saturatesAt = MaxSaturation;
}

} // namespace pathverify::threads
