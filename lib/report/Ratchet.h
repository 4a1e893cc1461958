// What was proved stays proved, and under the same contract.
#pragma once

#include "report/Proofs.h"

namespace pathverify {

/// Adds a warning at each function that has lost one of `proofs` or changed its
/// contract, unless another warning shows that. Call it after `applyBaseline`,
/// on a report for whose run those functions were watched.
void applyRatchet(llvm::ArrayRef<KnownProof> proofs, Report &report,
                  WasSearched wasSearched);

} // namespace pathverify
