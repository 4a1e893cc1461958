// From one function's body to its summary.
#pragma once

#include "transfer/Run.h"

namespace pathverify {

struct Summarised {
  enum Kind : uint8_t {
    Done,
    /// It covers no more than the earlier summary.
    Unchanged,
    OutOfBudget,
    /// It was given up at once, because a callee was.
    Hopeless,
    /// A callee's summary has to be made first.
    Postponed,
  };
  Kind kind = Done;
  Summary summary;
  /// It has run callees in place, and so rests on their bodies too.
  bool hasInlined = false;
};

/// For a function in a cycle, `earlier` is its summary of `round` rounds so
/// far, which the new one covers.
Summarised summarise(Analysis &analysis, const SummaryKey &key,
                     const Summary *earlier = nullptr, unsigned round = 0);

/// A summary that allows for anything, and proves nothing for `reason`.
Summary giveUp(Analysis &analysis, const SummaryKey &key, std::string reason,
               bool isUnbounded = false);

} // namespace pathverify
