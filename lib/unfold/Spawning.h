// The beginnings and ends of threads, and calls that happen once.
#pragma once

#include "unfold/Thread.h"

namespace pathverify::threads {

class Spawning : Thread {
public:
  explicit Spawning(const Thread &thread) : Thread(thread) {}

  void start(const Binding *operation);
  void fork();
  /// Before the root's first step.
  TaskId startInterrupt(FunctionId handler);
  void join(TermId handle, bool awaitsPromise);
  void once(const Binding &operation, TermId flag);
  void endThread(bool endsProcess);
  void setHandle(const Binding &operation, TermId handle);
  /// Whichever word the library moves or tests, it finds the handle there.
  void fillWith(TermId address, uint64_t bytes, TermId handle);

private:
  bool isRunnable(FunctionId task) const;
  FrameId frameOf(FunctionId task, NameId thread, TermId once);
  void spawn(Thread child);
};

} // namespace pathverify::threads
