// A real path for one edge of the lock order.
#pragma once

#include "report/Result.h"
#include "verdict/LockCycles.h"

namespace pathverify {

struct NestingPath {
  /// At the second lock, with the steps that lead there.
  Violation violation;
  /// In quotes, as the path spells them.
  std::string held, taken;
};

/// None if no path that a warning may rest on is found.
std::optional<NestingPath> findPathOf(const OrderEdge &edge);

} // namespace pathverify
