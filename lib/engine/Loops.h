// What each method needs to know of a loop.
#pragma once

#include "engine/Analysis.h"

namespace pathverify {

struct LoopShape {
  bool hasEvents = false;
  /// The integers that a turn computes from earlier values.
  llvm::DenseSet<CellId> counters;
  /// What the loop's tests compare those with.
  llvm::DenseSet<CellId> bounds;
  llvm::SmallVector<int64_t, 2> constantBounds;
};

LoopShape shapeOfLoop(Analysis &analysis, const Body &body,
                      const llvm::BitVector &members);

} // namespace pathverify
