// What a verdict takes for granted.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

std::vector<std::string> describeAssumptions(Analysis &analysis,
                                             const Root &root,
                                             const Notes &notes,
                                             bool followsThreads = false);

} // namespace pathverify
