// The code that runs before `main`, and as the process exits. Each phase is a
// made-up function.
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

/// Whether it is one of the thread-local globals that `Extent::ThreadStart`
/// initialises, all at once, when a thread first uses one.
bool isMadeAtFirstUse(const clang::VarDecl &variable);

/// This file's part of `Extent::Startup` or of a later phase; none if it has
/// none.
FunctionId ownPhase(Unit &unit, Extent phase);
/// The same, but in a model for linking it stands for the parts of all files.
FunctionId wholePhase(Unit &unit, Extent phase);
/// The function that `call` has run at exit; null if there is none by name.
const clang::FunctionDecl *exitHandlerOf(Unit &unit,
                                         const clang::CallExpr &call);

const ExitOrder &exitOrderOf(Unit &unit);
/// The functions that the file puts in a section such as `.init_array`, in the
/// order in which they run.
std::vector<const clang::FunctionDecl *> listedFor(Unit &unit, Extent phase);

} // namespace pathverify
