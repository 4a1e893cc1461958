// Runs a bad path with every task and resource followed exactly, and fills in
// the steps that propagation left out. What comes out is a real schedule.
#pragma once

#include "threads/Propagation.h"

namespace pathverify::threads {

struct Turn {
  EdgeId edge;
  /// Numbers the threads from 0 in the order of their starts.
  unsigned thread = 0;
  /// For a start or a join, the other thread.
  std::optional<unsigned> other;
};

struct Schedule {
  std::vector<Turn> turns;
  Fault fault;
};

std::variant<Schedule, Flaw> schedule(const TaskSystem &system,
                                      const Graph &graph,
                                      const Constraints &constraints,
                                      const Question &question,
                                      const BadPath &path);

} // namespace pathverify::threads
