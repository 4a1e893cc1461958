// The verdict on one property in one root: propagate, examine what was found,
// add constraints, and repeat, for each object in turn.
#pragma once

#include "engine/Analysis.h"
#include "report/Result.h"

namespace pathverify {

/// Fills in all but the names of the property and the root. None if no path
/// reaches an event.
std::optional<Result> judgeRoot(Analysis &analysis, const Root &root);

} // namespace pathverify
