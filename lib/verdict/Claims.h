// The parts of a contract that may be meant or may be the bug.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

/// `outcomes` all begin in `entry`.
void findClaims(const Evidence &evidence, Configuration entry,
                llvm::ArrayRef<Instanced> outcomes, Opinion &opinion);
/// For an object that the function has made.
void findOwnClaims(const Evidence &evidence, llvm::ArrayRef<Instanced> outcomes,
                   Opinion &opinion);

/// Whether it says which flag or mode an argument is.
bool isAboutFlag(const Terms &terms, const Fact &fact);

} // namespace pathverify
