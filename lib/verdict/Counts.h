// What the findings on a `counted` object mean for a root.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

Opinion judgeCounts(const Evidence &evidence);

} // namespace pathverify
