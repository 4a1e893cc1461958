// Two events on one object, with no choice between them, may be wrong however
// the first is reached. To show that takes no path from the function's entry,
// so it works in functions that are too large or too blurred for one.
#pragma once

#include "verdict/Confirm.h"

namespace pathverify {

/// Adds the faults of the function's own code that lie at new places, and
/// that its `summary` does not show to be out of reach.
void confirmStretches(Analysis &analysis, FunctionId function,
                      const Summary &summary, Treatments treatmentOf,
                      Confirmation &confirmation);

} // namespace pathverify
