// The code that runs before `main`.
#pragma once

#include "extract/Unit.h"

namespace pathverify {

struct Startup {
  /// The globals that the functions name, and so may change.
  llvm::SetVector<CellId> changed;
  /// The user's functions that may run, defined here or not.
  llvm::SetVector<const clang::FunctionDecl *> functions;
};

/// What static initialisers and constructor functions do before `main`.
Startup startupOf(Unit &unit);

} // namespace pathverify
