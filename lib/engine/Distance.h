// Which tuples are best joined, when there are too many to keep apart.
#pragma once

#include "transfer/Run.h"

namespace pathverify {

/// What a join would lose.
struct Distance {
  /// They end in different ways, and cannot be joined.
  bool isInfinite = false;
  /// They keep an object or a function in different places.
  bool movesObjects = false;
  bool differsInEffect = false;
  /// A flag has different constants.
  bool differsInFlag = false;
  unsigned cost = 0;
};

/// `isFlag` says which variables never count.
Distance distanceBetween(Run &run, const Tuple &first, const Tuple &second,
                         llvm::function_ref<bool(CellId)> isFlag = {});

} // namespace pathverify
