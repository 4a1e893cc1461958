#include "threads/TaskSystem.h"

namespace pathverify::threads {

TaskId Graph::addTask(std::string name) {
  const TaskId id(tasks.size());
  const PlaceId start = addPlace(id);
  tasks.push_back({std::move(name), start, addPlace(id)});
  return id;
}

PlaceId Graph::addPlace(TaskId task) {
  places.push_back({.task = task});
  return PlaceId(places.size() - 1);
}

EdgeId Graph::add(const Edge &edge) {
  const EdgeId id(edges.size());
  edges.push_back(edge);
  places[edge.from.index].edges.push_back(id);
  return id;
}

std::optional<int32_t> TaskSystem::apply(const Action &action,
                                         int32_t number) const {
  const std::optional<int32_t> capacity = (*this)[action.resource].capacity;
  const int32_t parties = capacity.value_or(0);
  const auto onlyIf = [](bool isPossible, int32_t next) {
    return isPossible ? std::optional(next) : std::nullopt;
  };
  switch (action.kind) {
  case Action::Lock:
    return onlyIf(number == 0, -1);
  case Action::LockShared:
    return onlyIf(number >= 0, number + 1);
  case Action::Unlock:
    return std::max(number - 1, 0);
  case Action::Give:
    return onlyIf(!capacity || number + action.value <= *capacity,
                  number + action.value);
  case Action::Take:
    return onlyIf(number >= action.value, number - action.value);
  case Action::CountDown:
    return std::max(number - action.value, 0);
  case Action::Arrive:
    return onlyIf(number < parties, number + 1);
  case Action::Depart:
    return onlyIf(number >= parties,
                  number + 1 == 2 * parties ? 0 : number + 1);
  case Action::Change:
    return onlyIf(action.expected.value_or(number) == number, action.value);
  case Action::Decide:
    return onlyIf(number == 0 || number == action.value, action.value);
  default:
    return number;
  }
}

} // namespace pathverify::threads
