// The verdict on whether the threads that a root starts can wait for ever.
#pragma once

#include "report/Result.h"
#include "transfer/Analysis.h"

namespace pathverify {

/// None if it starts none, or they wait for nothing but each other's ends; or
/// for nothing but locks, unless those `mayHaveCycle`.
std::optional<Result> judgeDeadlocks(Analysis &analysis, const Root &root,
                                     bool mayHaveCycle);

} // namespace pathverify
