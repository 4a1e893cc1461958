// Bad paths that need a value which the code most likely never sees.
#pragma once

#include "engine/Search.h"

namespace pathverify {

bool needsUnlikelyValue(Search &search, const Witness &witness);

} // namespace pathverify
