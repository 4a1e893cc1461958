// The roots that a baseline has proofs of. One that has lost its events has no
// result, and would otherwise look as if it had been deleted.
#pragma once

#include "model/Program.h"
#include "report/Proofs.h"
#include "rules/RuleSet.h"

namespace pathverify {

/// A result without a verdict, for each root among `wanted` and each property
/// in force that `list` names for it.
std::vector<Result> watchedRoots(Program &program, const RuleSet &rules,
                                 const llvm::BitVector &wanted,
                                 const WatchList &list);

} // namespace pathverify
