// The trace-flow graph (TFG) of several tasks, written out, and its runs.
// Propagation needs neither: they are there to be looked at.
#pragma once

#include "threads/Question.h"
#include <set>

namespace pathverify::threads {

struct ExplicitTfg {
  /// An event or a synchronisation. Starts and joins only shape the edges.
  struct Node {
    /// Of the system's graph: none for the start and the end, and two for a
    /// rendezvous.
    llvm::SmallVector<EdgeId, 2> edges;
    /// For an event, the states that the property can be in after it.
    std::set<Configuration> states;
  };
  using Link = std::pair<size_t, size_t>;
  static constexpr size_t Start = 0, End = 1;

  std::vector<Node> nodes{2};
  /// Along the tasks' own refined graphs.
  std::set<Link> flow;
  /// Between nodes of different tasks that may happen in parallel.
  std::set<Link> mayImmediatelyPrecede;
};

/// None if that takes more than `budget` tuples.
std::optional<ExplicitTfg> explicitTfgOf(const TaskSystem &system,
                                         const Question &question,
                                         size_t budget);

/// The sequences of events on `object` that whole runs have, in order, of those
/// with at most `maxEvents`. None if that takes more than `budget` tuples.
std::optional<std::vector<std::vector<EventId>>>
runsOf(const TaskSystem &system, ObjectId object, size_t maxEvents,
       size_t budget);

} // namespace pathverify::threads
