// Pictures of automata. One that has no diagram, such as a grammar, is drawn as
// the configurations that it goes through.
#pragma once

#include "report/Result.h"
#include "rules/RuleSet.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

/// The name of the state that stands for every violation without one.
constexpr llvm::StringLiteral ErrorStateName = "error";

/// In the order in which pictures number them, from 1: the start, the others by
/// their distance from it, then the sinks. The error state comes after these.
std::vector<Configuration> numberedStates(const Protocol &protocol,
                                          Acceptor &acceptor);

Picture drawAutomaton(const Protocol &protocol, Acceptor &acceptor);

/// What an automaton did on the way to a violation.
struct FailedRun {
  struct Move {
    /// None to go on from the move before.
    Configuration from;
    EventId event;
    int64_t times = 1;
  };
  /// One for each step of the violation's trace that has an event.
  std::vector<Move> moves;
  /// Where it refuses an event or, without one, where it must not end.
  Configuration last;
  EventId refused;
};

/// Gives the violation its automaton, and each event of its trace a state.
void drawFailure(Violation &violation, const Protocol &property,
                 Acceptor &acceptor, const FailedRun &run);

} // namespace pathverify
