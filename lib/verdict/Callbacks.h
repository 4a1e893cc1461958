// Unseen code may keep a function that it is given, as `signal` does, and run
// it at any later time.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

/// Why the summary does not cover what its callbacks do; empty if it does.
std::string doubtAboutCallbacks(Analysis &analysis, FunctionId function,
                                const Summary &summary);

} // namespace pathverify
