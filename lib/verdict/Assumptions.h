// What a verdict takes for granted.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

inline constexpr const char *CallersHoldNoLock =
    "its callers hold no lock but those that its attributes name";

std::vector<std::string> describeAssumptions(Analysis &analysis,
                                             const Root &root,
                                             const Notes &notes,
                                             bool followsThreads = false);

} // namespace pathverify
