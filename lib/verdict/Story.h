// A path as a user would tell it: its events, the branches that matter and the
// calls entered, with nothing from inside system headers.
#pragma once

#include "report/Result.h"
#include "transfer/Analysis.h"
#include "transfer/Path.h"
#include <map>

namespace pathverify {

/// An argument's text in quotes, without a leading `&`; empty if it has none.
std::string quoteObject(Program &program, Span argument);

/// The note on the arm of a branch that is taken; may be empty.
std::string describeBranch(Program &program, Assume::Wording wording,
                           Span test);

class Story {
public:
  static constexpr const char *EndNote = "the path ends here";

  /// Of `object`, which begins in `entry`.
  Story(Analysis &analysis, Path path, TermId object, Acceptor &acceptor,
        Configuration entry);

  /// The last step, or else the call in the user's code that it lies in.
  size_t lastUserStep() const { return liftToUser(path.size() - 1); }
  /// The last step, as seen from the innermost function that was also under way
  /// at the event before. A wrapper is not to blame for being called twice.
  size_t stepJoiningLastEvents() const;
  /// The steps at which the property's events happen, once for each.
  llvm::ArrayRef<size_t> eventSteps() const { return events; }

  Position positionOf(size_t step) const;
  /// A warning at the step `place`, where the path leaves the object in `state`
  /// or it refuses an event there.
  Violation warning(size_t place, std::string message, Configuration state,
                    EventId refused = {}) const;
  std::vector<TraceStep> notes(size_t place) const;
  std::string nameOfCreated() const;
  /// In quotes, what the user calls there, or else in the last step.
  std::string calleeAt(Site site) const;
  /// The object as the function at `step` would spell it; empty if its events
  /// do not tell.
  std::string spellingAt(size_t step) const;
  /// The last event before the end that began the object, and the calls that
  /// were under way then.
  std::vector<Position> openers() const;
  /// For an object with a stack, the user's step and the event that pushed the
  /// symbol which is on top at the end, if the path did.
  std::optional<std::pair<size_t, EventId>> lastOpener() const;
  /// The user's functions that have returned since the last event, or the one
  /// before if the path ends in one; the innermost first.
  std::vector<FunctionId> calleesOfLastMove(bool endsInEvent) const;
  /// If the path ends in its first event, the user's functions that it has
  /// entered and not left; the innermost first.
  std::vector<FunctionId> calleesAroundOnlyEvent() const;

private:
  static constexpr size_t InRoot = SIZE_MAX;

  const Node &nodeOf(size_t step) const;
  bool isUsers(size_t step) const;
  size_t liftToUser(size_t step) const;
  bool happens(const BindingOutcome &outcome) const;
  std::string spellingOfEvent(size_t step) const;
  std::string spellingInCaller(std::string text, size_t step) const;
  bool isDecisive(size_t step) const;
  std::string noteOn(size_t step) const;

  Analysis &analysis;
  Path path;
  Acceptor &acceptor;
  Configuration entry;
  /// For each step, the one that entered its function.
  std::vector<size_t> callers;
  std::vector<size_t> events;
  /// The entering steps of the calls in which an event or the end lies.
  llvm::DenseSet<size_t> eventfulCalls;
  /// Refined to the nodes that lead to events or end the function.
  mutable std::map<FunctionId, RefinedCfg> graphs;
};

} // namespace pathverify
