// The calls that open or lock, each with the worst verdict that any root gives
// to the objects that begin there.
#pragma once

#include "verdict/Proof.h"
#include "verdict/Verify.h"

namespace pathverify {

/// The objects that stand between `proof` and a `verified` root.
Culprits culpritsOf(Analysis &analysis, FunctionId root, const Proof &proof);

/// Gives each site to one of the results that reach it.
void addSites(Analysis &analysis, Results &results);

} // namespace pathverify
