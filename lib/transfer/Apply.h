// A call of a function with a body applies its summary.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// The callee is `at.choices.callee`. A search is told to enter it instead if
/// it bears on what the search follows.
void applySummary(Transfer &&at, const Call &call, CallValues values,
                  Transfer::Sink sink);

} // namespace pathverify
