// Interrupt handlers as tasks: a handler runs again and again, and what it
// interrupts stands still until it returns.
#pragma once

#include "threads/TaskSystem.h"

namespace pathverify::threads {

struct Handler {
  /// Its graph is that of one run.
  TaskId task;
  /// A variable that is 1 while it may strike.
  ResourceId isEnabled;
};

/// `isMasked` is a variable that is 1 while none may. Once the root has ended,
/// they strike only if it `goesOn`.
void weaveInterrupts(TaskSystem &system, llvm::ArrayRef<Handler> handlers,
                     ResourceId isMasked, bool goesOn);

} // namespace pathverify::threads
