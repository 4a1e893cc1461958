// The answer to one question: propagate, run the bad path, add the constraints
// that it breaks, and repeat.
#pragma once

#include "threads/Schedule.h"

namespace pathverify::threads {

struct Answer {
  enum Kind : uint8_t {
    Holds,
    Fails,
    /// Only a doubtful schedule fails, or only one that cannot be ruled out.
    Doubtful,
    /// No schedule fails of those that the budget and the automaton allow.
    Unbounded,
  };
  Kind kind = Holds;
  /// For `Fails`, with the edges of the system's own graph, none left out.
  Schedule schedule;
  /// For `Doubtful`; none if the constraints can be refined no further.
  DoubtId doubt;
  size_t tuples = 0;
  llvm::SetVector<Configuration> exits;
  bool usedEnvironment = false;
  /// One of the events may repeat without end.
  bool hasLoop = false;
  /// One of the events may come after the root has returned.
  bool outlivesRoot = false;
};

struct Effort {
  size_t tuplesLeft = 0;
  bool usesVariables = true;
};

Answer answer(const TaskSystem &system, const Question &question,
              Effort &effort);

} // namespace pathverify::threads
