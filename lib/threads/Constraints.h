// The task and synchronisation constraints in force, and how they grow.
//
// A task constraint makes places *tracked*: a tuple says whether the task is at
// one. From any other place an edge may be taken whenever that place may happen
// in parallel with the tracked ones, as in the bare trace-flow graph. A task
// can be tracked just while it holds a lock, so the tuples of any number of
// tasks that share a lock are only as many as their critical sections' places.
#pragma once

#include "threads/TaskSystem.h"
#include "llvm/ADT/BitVector.h"

namespace pathverify::threads {

/// Why a path is no schedule. One of the three is set.
struct Flaw {
  /// No task is there when the path needs one.
  PlaceId place;
  /// The path does not wait for it.
  ResourceId resource;
  /// The path does not wait for its end.
  TaskId task;
};

class Constraints {
public:
  /// At first only the root is tracked. `usable` are the resources that may be.
  Constraints(const TaskSystem &system, const Graph &graph,
              llvm::BitVector usable);

  bool tracks(PlaceId place) const { return places.test(place.index); }
  bool tracks(ResourceId resource) const {
    return resources.test(resource.index);
  }
  const llvm::BitVector &trackedResources() const { return resources; }
  /// A count or a number of copies that reaches this stands for any more too.
  int32_t saturation() const { return saturatesAt; }
  /// Whether counts have grown past the most that is followed.
  bool isSaturated() const;
  /// Whether a tuple or the property is changed by the edge, or may forbid it.
  bool notices(const Edge &edge) const;

  /// False if nothing can be added against the flaw.
  bool refine(const Flaw &flaw);
  void trackEverything();

private:
  void findSections();
  void track(TaskId task);
  void track(ResourceId resource);
  void trackSuppliers(ResourceId resource);

  const TaskSystem &system;
  const Graph &graph;
  llvm::BitVector usable;
  llvm::BitVector places, resources;
  int32_t saturatesAt = 3;
  /// For each resource, the edges that use it, and the places at which a task
  /// has acquired it and will release it.
  std::vector<std::vector<EdgeId>> uses;
  std::vector<llvm::BitVector> sections;
};

} // namespace pathverify::threads
