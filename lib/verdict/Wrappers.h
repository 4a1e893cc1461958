// Functions that exist for their events, and do no work of their own.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

/// What a wrapper must not do any work under.
enum class Half : uint8_t { AfterAcquiring, BeforeReleasing, AroundWaiting };

/// `isWrapped` is asked of the user's functions with events that it calls.
bool isPlainWrapper(Analysis &analysis, FunctionId function, Declared object,
                    Half half, llvm::function_ref<bool(FunctionId)> isWrapped);

} // namespace pathverify
