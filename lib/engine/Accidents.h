// Exits that disagree by accident: one path gives the object back as it found
// it, another keeps it, and the caller has no way to know which.
#pragma once

#include "engine/Cases.h"

namespace pathverify {

/// Judges the exits of the paths on which the object began in `entry`.
void judgeExits(Cases &cases, Configuration entry);

} // namespace pathverify
