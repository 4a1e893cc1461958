// Loops that are not neutral, for stack summaries. The tuples at a loop's head
// that differ only in counters and in the lengths of runs are joined into one,
// with the linear relations that hold in them all.
#pragma once

#include "engine/Loops.h"
#include "engine/State.h"
#include <map>
#include <unordered_map>

namespace pathverify {

class Invariants {
public:
  /// Replaces the state's tuple with the join. False if that adds nothing to
  /// the tuples that came before.
  [[nodiscard]] bool join(State &state, NodeId head, const LoopShape &loop);

private:
  using ByShape = std::unordered_map<Tuple, Relations, Tuple::Hash>;
  std::map<std::pair<const Context *, NodeId>, ByShape> found;
};

} // namespace pathverify
