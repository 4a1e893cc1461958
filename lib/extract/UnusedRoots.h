// A library of headers brings thousands of roots into each file, of which the
// file uses few.
#pragma once

#include "extract/Unit.h"

namespace pathverify {

/// A bit for each of `Program::roots`: set for an inline function of an
/// included file, if no other function and no global leads to it.
llvm::BitVector findUnusedRoots(Unit &unit);

/// The same for one definition in any translation unit of this process.
size_t fingerprintOf(const clang::FunctionDecl &function);

} // namespace pathverify
