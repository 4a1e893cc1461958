// Which properties are about locks, and what their events do to one.
#pragma once

#include "rules/RuleSet.h"

namespace pathverify {

/// Sets `lockEvents` from the automaton and the names of the events.
void classifyLockEvents(Protocol &protocol);

/// What the event does in a call of `function`, if it happens only on some
/// results there.
LockEvent withTry(LockEvent event, llvm::StringRef function);

/// As in the pattern `[[try_lock]]`; empty for the kinds that have none.
llvm::StringRef attributeFor(LockEvent event);

inline bool takesLock(LockEvent event) {
  return event >= LockEvent::Lock && event <= LockEvent::TryLockShared;
}
inline bool mayWait(LockEvent event) {
  return event == LockEvent::Lock || event == LockEvent::LockShared;
}
inline bool isShared(LockEvent event) {
  return event == LockEvent::LockShared || event == LockEvent::TryLockShared;
}

} // namespace pathverify
