// What a callee is taken to do if it has no body, or if rules describe it.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Applies all but the events of `at.choices.callee`, and returns its result if
/// it has one. A stand-in for functions with bodies may return an argument.
TermId callUnseen(Transfer &at, const Call &call,
                  llvm::ArrayRef<TermId> arguments, bool isStandIn);

/// Allows for what `notes` say that unseen code was given: functions to call or
/// to start, and pointers to put other objects behind.
void allowForUnseen(Transfer &at, const Notes &notes,
                    llvm::ArrayRef<TermId> arguments);

/// Allows for the functions and overriders in the run's own storage that the
/// user's unseen code is handed.
void findCallbacks(Transfer &at, const Share &how);

/// For a callee that `keepsCallbacks`, whether or not its body is followed.
void keepCallbacks(Transfer &at, const Call &call,
                   llvm::ArrayRef<TermId> arguments);

} // namespace pathverify
