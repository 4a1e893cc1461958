// A concurrent program as plain graphs: one for each task, with every call
// inlined and every object, lock and shared variable numbered. A task is at a
// place, and moves along an edge by doing that edge's action.
#pragma once

#include "model/Body.h"

namespace pathverify::threads {

using TaskId = Id<struct TaskTag>;
using PlaceId = Id<struct PlaceTag>;
using EdgeId = Id<struct EdgeTag>;
using ResourceId = Id<struct ResourceTag>;
using ObjectId = Id<struct ObjectTag>;
/// An index into `TaskSystem::doubts`.
using DoubtId = Id<struct DoubtTag>;

struct Action {
  enum Kind : uint8_t {
    Skip,
    /// `event` of the property, on `object`.
    Event,
    /// `object` now names a new object.
    Renew,
    /// `event` of the user's constraint `constraint`.
    Constrained,
    /// What follows is not modelled.
    Lost,
    Spawn,
    Join,
    End,
    /// `main` returns, which ends all tasks.
    EndProcess,
    /// A rendezvous at `resource` with another task's `Meet`.
    Meet,

    // From here on, the actions test or change the number in `resource`.
    Lock,
    LockShared,
    Unlock,
    Give,
    Take,
    CountDown,
    Arrive,
    Depart,
    /// Passes if the number is `expected`, or if none is; then sets `value`.
    Change,
    /// Passes if a condition is still open, or was settled as `value`.
    Decide,
  };
  Kind kind = Skip;
  ObjectId object;
  EventId event;
  ProtocolId constraint;
  TaskId task;
  ResourceId resource;
  std::optional<int32_t> expected;
  int32_t value = 0;
  /// The task stays here until it can go on, and only other tasks can let it.
  bool waits = false;

  bool usesNumber() const { return kind >= Lock; }
  bool acquires() const {
    return kind == Lock || kind == LockShared || kind == Take;
  }
  bool releases() const { return kind == Unlock || kind == Give; }
};

/// Where in the user's code an edge is taken.
struct EdgeSite {
  Span span;
  FunctionId function;
  /// The argument that names the object or the resource.
  Span name;
  /// For a branch.
  Assume::Wording wording = Assume::Silent;
};

struct Edge {
  PlaceId from, to;
  Action action;
  /// A proof has to allow for the edge, but no warning may rest on it.
  DoubtId doubt;
  EdgeSite site;
  /// In a refined graph, the edge that this stands for.
  EdgeId origin;
  /// The task may wait here for something that is not modelled.
  bool hidesWait = false;
  /// A run of an interrupt handler begins.
  bool strikes = false;
};

struct Place {
  TaskId task;
  llvm::SmallVector<EdgeId, 2> edges;
  /// In a refined graph, a place that this stands for.
  PlaceId origin;
};

struct Task {
  std::string name;
  /// Only `End` edges lead to `end`.
  PlaceId start, end;
  /// Once started, any number of copies may run.
  bool isReplicated = false;
  bool isInterrupt = false;
};

struct Graph {
  static constexpr TaskId Root{0};

  std::vector<Task> tasks;
  std::vector<Place> places;
  std::vector<Edge> edges;

  const Task &operator[](TaskId id) const { return tasks[id.index]; }
  const Place &operator[](PlaceId id) const { return places[id.index]; }
  const Edge &operator[](EdgeId id) const { return edges[id.index]; }
  TaskId taskOf(const Edge &edge) const { return (*this)[edge.from].task; }

  TaskId addTask(std::string name);
  PlaceId addPlace(TaskId task);
  EdgeId add(const Edge &edge);
};

/// Something that tasks share, with a number for its state.
struct Resource {
  enum Kind : uint8_t {
    /// 0 if free, -1 if held, or else how many share it.
    Lock,
    /// The count of a semaphore or a latch.
    Counter,
    /// How many have arrived, and then how many of those have left as well.
    Barrier,
    /// Numbers the values of a shared variable.
    Variable,
    /// 0 while no task has tested it.
    Condition,
    Rendezvous,
  };
  Kind kind = Lock;
  int32_t initial = 0;
  /// The most that a counter can hold; the parties of a barrier.
  std::optional<int32_t> capacity;
  /// Why code that is not modelled may change it, so that it proves nothing.
  DoubtId doubt;
  /// Of the variable that a lock lies in; may be empty.
  std::string name;
};

struct TaskSystem {
  Graph graph;
  std::vector<Resource> resources;
  std::vector<std::string> doubts;

  const Resource &operator[](ResourceId id) const {
    return resources[id.index];
  }
  /// The number of `action`'s resource afterwards; none if the action has to
  /// wait.
  std::optional<int32_t> apply(const Action &action, int32_t number) const;
};

} // namespace pathverify::threads
