// Unseen code may keep a function that it is given, as `signal` does, and run
// it at any later time.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

/// One that looks for its object where the summary's function has one, if one
/// of the two moves that object; else none.
FunctionId findLateCallback(Analysis &analysis, FunctionId function,
                            const Summary &summary);

} // namespace pathverify
