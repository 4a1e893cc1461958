// Keeps the searches that found no violation as well, by the same kind of
// record as a pass. It must be the program's `listener`.
#pragma once

#include "driver/KeptSummaries.h"
#include "verdict/Confirm.h"

namespace pathverify {

/// A doubt comes back in its old words, so it serves only where none is shown.
class KeptSearches final : public KeptSummaries, public Searches {
public:
  using KeptSummaries::KeptSummaries;

  Confirmation confirm(Analysis &analysis, const Root &root, bool isCallee,
                       const Proof &proof, Treatments treatmentOf) override;
};

} // namespace pathverify
