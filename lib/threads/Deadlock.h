// Whether some tasks of a system can come to wait for ever.
#pragma once

#include "threads/Schedule.h"

namespace pathverify::threads {

struct Deadlock {
  enum Kind : uint8_t { Impossible, Found, Doubtful, OutOfBudget };
  Kind kind = Impossible;
  /// With the edges of the system's own graph: the steps that lead there, and
  /// those that cannot be taken.
  std::vector<Turn> turns, waits;
  /// For `Doubtful`; may be none.
  DoubtId doubt;
};

/// Either all tasks wait, the root among them, or some wait for each other's
/// locks and ends, whatever the rest do.
Deadlock findDeadlock(const TaskSystem &system, size_t budget);

} // namespace pathverify::threads
