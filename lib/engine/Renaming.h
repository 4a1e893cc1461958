// A loop has its fixpoint once a turn changes no more than the names of
// unknowns.
#pragma once

#include "transfer/Tuple.h"

namespace pathverify {

/// Whether the two are one tuple, but for a one-to-one renaming of the leaves
/// that sites have made. May fail to see it.
bool differOnlyInNames(Terms &terms, const Tuple &first, Tuple second);

} // namespace pathverify
