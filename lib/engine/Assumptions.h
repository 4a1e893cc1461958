// What a verdict takes for granted, gathered over all its runs.
#pragma once

#include "engine/Run.h"

namespace pathverify {

struct Assumptions {
  bool usedUserConstraint = false;
  bool assumedDistinct = false;
  bool assumedStablePath = false;
  bool assumedSuccess = false;
  bool usedArithmetic = false;
  bool usedMemory = false;
  bool usedThreads = false;
  bool lackedTraits = false;

  void note(const Run &run);
  std::vector<std::string> describe(Analysis &analysis, const Root &root) const;
};

} // namespace pathverify
