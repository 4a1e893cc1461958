// The verdict on one property in one root. A first run follows the objects that
// events create, and sights all others; each of those then gets its own.
#pragma once

#include "engine/Analysis.h"
#include "report/Result.h"

namespace pathverify {

/// Fills in all but the names of the property and the root. None if no path
/// reaches an event.
std::optional<Result> judgeRoot(Analysis &analysis, const Root &root);

} // namespace pathverify
