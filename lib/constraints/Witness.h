// Most bad paths that ranges let through are possible, and values that show so
// are easy to guess. Trying some costs far less than starting Z3.
#pragma once

#include "constraints/Terms.h"

namespace pathverify {

/// The indices of the boolean `conditions` that are left for a solver, sorted.
/// The others hold together under values that were found, and have no unknown
/// in common with these.
std::vector<size_t> withoutWitness(const Terms &terms,
                                   llvm::ArrayRef<TermId> conditions);

} // namespace pathverify
