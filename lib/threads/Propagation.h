// State propagation over the trace-flow graph of several tasks. The edges
// between tasks are not stored: they are the pairs that may happen in parallel.
#pragma once

#include "threads/Constraints.h"
#include "threads/MayHappenInParallel.h"
#include "threads/Question.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify::threads {

/// One step of a path; only a rendezvous has a partner.
struct Move {
  EdgeId edge, partner;
};

struct BadPath {
  /// The states that the automata begin in, as `Monitor` takes them.
  std::vector<uint32_t> starts;
  /// Only the edges that the constraints notice.
  std::vector<Move> moves;
  /// The fault lies in the state after all tasks have ended.
  bool endsAllTasks = false;
};

struct Propagated {
  /// The first that was found; the search ends there.
  std::optional<BadPath> badPath;
  bool ranOutOfBudget = false;
  size_t tuples = 0;
  /// The property's states at the ends of runs, and after each edge.
  llvm::SetVector<Configuration> exits;
  llvm::SetVector<std::pair<EdgeId, Configuration>> statesAfter;
  bool usedEnvironment = false;
  /// A path was left out for its length.
  bool wasCut = false;
};

struct Strategy {
  /// Breadth first finds the shortest bad path; depth first, a long one sooner.
  bool isDepthFirst = false;
  /// Takes a path past the limits of the automaton for no fault.
  bool cutsDeepPaths = false;
};

/// `graph` is the one that `parallel` and `constraints` speak of.
Propagated propagate(const TaskSystem &system, const Graph &graph,
                     const MayHappenInParallel &parallel,
                     const Constraints &constraints, const Question &question,
                     Strategy strategy, size_t &tuplesLeft);

} // namespace pathverify::threads
