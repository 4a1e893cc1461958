// The guesses that show only on a bad path as a whole.
#pragma once

#include "engine/Search.h"

namespace pathverify {

/// As where `< 0` tests a call whose errors are positive.
bool hasUntestedFailure(Search &search, const Witness &witness);

/// Why no warning may rest on the path, if it may not. This can be dear.
Doubt doubtAbout(Search &search, const Witness &witness);

} // namespace pathverify
