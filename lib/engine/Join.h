// Where paths meet, their tuples become one that covers both.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// How a join is to get to a fixpoint.
struct Widening {
  /// How often the first tuple has grown; none where there is no loop.
  std::optional<unsigned> round;
  /// Constants that the loop compares its counters with.
  llvm::ArrayRef<int64_t> bounds;
  /// The loop has changed the depth of a stack, so its counters matter.
  bool movesStack = false;
};

/// Values that differ become one unknown, and the guards of each object say
/// what that is. If `first` covers `second`, the result equals it. Both must
/// have been collected.
Tuple join(Transfer first, Tuple second, const Widening &widening = {});

} // namespace pathverify
