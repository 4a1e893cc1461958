// Numbers the tasks, objects, resources and doubts that one round meets.
#pragma once

#include "unfold/NameTable.h"
#include "unfold/Unfold.h"
#include "llvm/ADT/StringMap.h"

namespace pathverify::threads {

class SystemBuilder {
public:
  Graph &graph() { return result.system.graph; }
  Resource &operator[](ResourceId id) {
    return result.system.resources[id.index];
  }
  SharedObject &operator[](ObjectId id) { return result.subjects[id.index]; }

  /// Each of these gives the same answer for the same arguments. `key` and
  /// `identity` may be none, where there is only one.
  TaskId task(FrameId thread);
  /// Where its `Lost` edges lead, which no run gets past.
  PlaceId lostPlace(FrameId thread);
  ResourceId resource(Resource::Kind kind, TermId key);
  /// With a `thread`, it is that thread's own view of the object.
  ObjectId object(TermId identity, FrameId thread = {});
  DoubtId doubt(std::string reason);
  /// Joins the places by `edges`, one after the other.
  void connect(PlaceId from, llvm::ArrayRef<Edge> edges, PlaceId to);

  /// A rendezvous that only one task knows holds nobody up.
  Unfolding finish();

  Unfolding result;
  bool hasLostPath = false;
  /// By `ObjectId`.
  std::vector<TermId> identities;

private:
  llvm::DenseMap<FrameId, TaskId> tasks;
  llvm::DenseMap<FrameId, PlaceId> lostPlaces;
  llvm::DenseMap<std::pair<unsigned, uint32_t>, ResourceId> resources;
  std::map<std::pair<TermId, FrameId>, ObjectId> objects;
  llvm::StringMap<DoubtId> doubts;
};

} // namespace pathverify::threads
