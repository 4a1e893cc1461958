// A warning in a helper may be the fault of its callers, which bring the state
// that it fails in. That is one warning, but each such call is a mistake of its
// own, and a baseline must not let a new one hide behind an old one.
#pragma once

#include "report/Result.h"
#include <optional>

namespace pathverify {

struct CallSite {
  Position position;
  /// The function that makes the call.
  std::string function;
};

/// The call that leads to the violation, after the last event outside the
/// function that holds it. None if that function brings about the state itself.
std::optional<CallSite> faultyCallOf(const Result &result,
                                     const Violation &violation);

} // namespace pathverify
