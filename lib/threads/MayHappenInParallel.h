// Which places two tasks may be at together, judged by starts, joins and
// rendezvous. Only pairs are kept, so the cost is polynomial: a step is taken
// to be possible if each two of the places that it needs are possible together.
#pragma once

#include "threads/TaskSystem.h"
#include "llvm/ADT/BitVector.h"

namespace pathverify::threads {

class MayHappenInParallel {
public:
  /// In a larger graph, all places count as parallel.
  static constexpr size_t MaxPlaces = 8192;

  explicit MayHappenInParallel(const Graph &graph);

  bool isReachable(PlaceId place) const {
    return rows.empty() || reachable.test(place.index);
  }
  bool operator()(PlaceId first, PlaceId second) const {
    return rows.empty() || rows[first.index].test(second.index);
  }

private:
  /// Numbers places, and after them each task's state before it is started.
  using Places = llvm::SmallVector<unsigned, 2>;
  struct Step {
    Places before, after;
  };

  static std::vector<Step> stepsOf(const Graph &graph);
  void take(const Step &step);
  void pair(unsigned first, unsigned second);

  llvm::BitVector reachable, changed;
  std::vector<llvm::BitVector> rows;
};

/// The edges of other tasks that `meeting` can be taken together with.
llvm::SmallVector<EdgeId, 2> partnersOf(const Graph &graph,
                                        const Edge &meeting);

} // namespace pathverify::threads
