// Exits that disagree by accident: one path gives the object back as it found
// it, another keeps it, and the caller has no way to know which.
#pragma once

#include "engine/Cases.h"

namespace pathverify {

/// Whether the fact picks out values of an argument that may be a flag or a
/// mode, or of some of its bits.
bool isAboutFlag(const Terms &terms, const Fact &fact);

/// Judges the exits of the paths on which the object began in `entry`.
void judgeExits(Cases &cases, Configuration entry);

} // namespace pathverify
