#include "unfold/SystemBuilder.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

TaskId SystemBuilder::task(FrameId thread) {
  TaskId &id = tasks[thread];
  if (!id)
    id = graph().addTask({});
  return id;
}

PlaceId SystemBuilder::lostPlace(FrameId thread) {
  PlaceId &place = lostPlaces[thread];
  if (!place)
    place = graph().addPlace(task(thread));
  return place;
}

ResourceId SystemBuilder::resource(Resource::Kind kind, TermId key) {
  std::vector<Resource> &all = result.system.resources;
  const auto [entry, isNew] =
      resources.try_emplace({kind, key.index}, all.size());
  if (isNew)
    all.push_back({kind});
  return entry->second;
}

ObjectId SystemBuilder::object(TermId identity, FrameId thread) {
  const auto [entry, isNew] =
      objects.try_emplace({identity, thread}, identities.size());
  if (isNew) {
    identities.push_back(identity);
    result.subjects.emplace_back();
  }
  return entry->second;
}

DoubtId SystemBuilder::doubt(std::string reason) {
  std::vector<std::string> &all = result.system.doubts;
  const auto [entry, isNew] = doubts.try_emplace(reason, all.size());
  if (isNew)
    all.push_back(std::move(reason));
  return entry->second;
}

void SystemBuilder::connect(PlaceId from, llvm::ArrayRef<Edge> edges,
                            PlaceId to) {
  if (edges.empty())
    graph().add({from, to});
  for (const auto [index, given] : llvm::enumerate(edges)) {
    Edge edge = given;
    hasLostPath |= edge.action.kind == Action::Lost;
    edge.from = from;
    from = edge.to =
        index + 1 == edges.size() ? to : graph().addPlace(graph()[to].task);
    graph().add(edge);
  }
}

Unfolding SystemBuilder::finish() {
  llvm::DenseMap<ResourceId, llvm::SmallDenseSet<TaskId, 2>> meeters;
  for (const Edge &edge : graph().edges)
    if (edge.action.kind == Action::Meet)
      meeters[edge.action.resource].insert(graph().taskOf(edge));
  for (Edge &edge : graph().edges)
    if (edge.action.kind == Action::Meet &&
        meeters[edge.action.resource].size() == 1 &&
        !graph()[graph().taskOf(edge)].isReplicated)
      edge.action = {};
  return std::move(result);
}

} // namespace pathverify::threads
