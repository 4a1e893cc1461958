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

class NestingPaths {
public:
  /// None if no path that a warning may rest on is found.
  std::optional<NestingPath> find(const OrderEdge &edge);

private:
  /// By the summary, and the two locks in it with their classes.
  std::map<std::tuple<const Summary *, TermId, TermId, CellId, CellId>,
           std::optional<NestingPath>>
      searched;
  /// Of nestings within a class, in each function.
  llvm::DenseMap<FunctionId, unsigned> doubtfulSearches;
};

} // namespace pathverify
