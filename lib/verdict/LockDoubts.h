// Bad paths that a convention explains, by which several functions or files
// share the care of a lock.
#pragma once

#include "engine/Search.h"

namespace pathverify {

/// `Doubt::None` if the code shows no such convention.
Doubt doubtAboutConventions(Search &search, const Witness &witness);

} // namespace pathverify
