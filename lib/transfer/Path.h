// One way through the program.
#pragma once

#include "constraints/Terms.h"
#include "model/Program.h"

namespace pathverify {

/// What became of one binding at one call.
struct BindingOutcome {
  enum Kind : uint8_t {
    Happens,
    /// Its condition was false.
    Refused,
    /// What it takes for granted was false.
    Fails,
  };
  const Binding *binding = nullptr;
  Kind kind = Happens;
  TermId object;
  int64_t times = 1;
  /// If it fails, the boolean that was false.
  TermId assumed;
};

struct Habit;

/// The choices made at one node.
struct Choices {
  /// For a call, its target; none for unknown code.
  FunctionId callee;
  llvm::SmallVector<BindingOutcome, 0> outcomes;
  /// Booleans that hold from here on.
  llvm::SmallVector<TermId, 2> tests;
  /// For a call without events: a hash of its target and its arguments, and
  /// its result.
  uint64_t question = 0;
  TermId answer;
  /// A call that was stepped over ends by an exception or a jump.
  bool endsAbruptly = false;
  /// Any number of turns like the last are left out before this loop head.
  bool skipsTurns = false;
  /// The callee, or a callback, may have events that the path does not show.
  bool hidesEvents = false;
  /// The callee's summary may not say what gives the result that is tested.
  bool blursResult = false;
  /// The callee is taken to leave the followed object to its caller.
  bool onlyBorrows = false;
  /// What shows that, or that it opens an object; may be null.
  const Habit *habit = nullptr;

  /// Whether the call has, or might have had, an event on the object.
  bool concerns(TermId object) const {
    return llvm::any_of(outcomes, [&](const BindingOutcome &each) {
      return each.object == object;
    });
  }
};

struct Step {
  enum Kind : uint8_t {
    /// For a call, this steps over the callee.
    Executes,
    Enters,
    /// Back at the call, however the callee ended.
    Resumes,
  };
  FunctionId function;
  NodeId node;
  Kind kind = Executes;
  Choices choices;
};

using Path = std::vector<Step>;

} // namespace pathverify
