// Locks, counters and meetings, as the `sync` rules declare them.
#pragma once

#include "unfold/Thread.h"

namespace pathverify::threads {

/// Runs the operations of the current call that come before its events, or the
/// others.
void synchronise(const Thread &thread, bool isBeforeEvents);

} // namespace pathverify::threads
