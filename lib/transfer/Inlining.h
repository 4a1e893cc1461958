// A summary allows for a container in any state, and so loses what is in it.
// The caller mostly knows the state: it has made the container itself. The
// library's code then takes one path, and running that on the caller's tuple is
// exact. So a finer pass and a search run their callees in place, and take the
// summary only where the paths are many.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Runs the body of `at.choices.callee`, and gives `sink` what comes of the
/// call. False if the summary has to serve; `at` is then as it was.
bool callInPlace(Transfer &at, const CallValues &values, const SummaryKey &key,
                 Transfer::Sink sink);

/// Whether two pointers surely differ, since one lies in a block that exists.
bool pointApart(Transfer &at, TermId first, TermId second);

} // namespace pathverify
