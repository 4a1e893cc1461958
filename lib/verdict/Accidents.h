// Exits that leave an object in different states: on purpose, or by accident.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

/// `outcomes` all begin in one state.
void findAccidents(const Evidence &evidence, llvm::ArrayRef<Instanced> outcomes,
                   std::vector<Charge> &charges);

/// Whether it says which flag or mode an argument is.
bool isAboutFlag(const Terms &terms, const Fact &fact);

} // namespace pathverify
