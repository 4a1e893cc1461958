// Running callees in place is dear. The coarse pass of a function shows whether
// it may help: a library loses values there, and objects may be among them.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Notes what a pass may lose by stepping over the current call.
void noteLibraryLoss(Transfer &at, const Summary &summary,
                     const CallValues &values);
/// Notes in the summary that `run` has just made whether a finer pass and a
/// search are to run callees in place.
void planInlining(Run &run, Summary &coarse);

} // namespace pathverify
