// The code that runs before `main`.
#pragma once

#include "extract/Unit.h"

namespace pathverify {

/// The mutable globals named by the initialisers of other globals, by
/// `constructor` functions, or by the user's functions that those name.
llvm::DenseSet<CellId> changedBeforeMain(Unit &unit);

} // namespace pathverify
