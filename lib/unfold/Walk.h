// Takes a thread from one place to the next: along the slice, round loops, and
// into and out of calls. The transfer function runs each node on the way.
#pragma once

#include "unfold/Thread.h"

namespace pathverify::threads {

/// Gives `sink` each way in which the thread goes on, under `around.answers`.
void walkOn(Surroundings &around, Transfer at, Transfer::Sink sink);

} // namespace pathverify::threads
