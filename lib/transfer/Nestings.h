// Gathers a run's `Locking`. A search uses the same steps to find one nesting.
#pragma once

#include "transfer/Instance.h"
#include "transfer/Transfer.h"

namespace pathverify {

/// Whether it declares a lock itself, and not a pointer to one.
bool isStorage(Program &program, Declared declared);

/// An argument may be the only one to say which lock a guard is given.
void notePassedStorage(Transfer &at, const Call &call,
                       llvm::ArrayRef<TermId> arguments);

/// Before the event of `binding` happens to `lock`.
void noteLockEvent(Transfer &at, const Binding &binding, TermId lock,
                   Declared declared);

/// Before the callee's effects are applied.
void applyLocking(Transfer &at, Instance &instance);

/// Code that is not followed may take any lock here.
void noteUnknownTaking(Transfer &at);

/// The run no longer knows when this lock is released.
void noteLostLock(Transfer &at, const Object &lock);

/// In a search for a nesting: whether the callee may take its second lock.
bool mayTakeWanted(Transfer &at, Instance &instance);

} // namespace pathverify
