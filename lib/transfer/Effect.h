// What has happened to one object since a function was called.
#pragma once

#include "automata/StateDiagram.h"
#include "constraints/Facts.h"

namespace pathverify {

/// Why a bad path is no more than a suspicion.
enum class Doubt : uint8_t {
  None,
  /// Unseen code was handed the object, and may have finished its protocol.
  Handed,
  /// Unseen code may have put another object in its place.
  Replaced,
  /// The path has an event on what may be the same object.
  Aliased,
  /// The object was put where it cannot be told from its neighbours.
  Blurred,
  /// The path calls one of several possible targets.
  GuessedTarget,
  /// The path leaves a call by an exception or a jump that nothing shows.
  GuessedExit,
  /// The path tests a value that is not followed exactly.
  GuessedValue,
  /// The path takes no turn of a loop that most likely takes one.
  SkippedLoop,
  /// The call makes an object only for some arguments, and these are unknown.
  UnknownArgument,
  /// The path passes a construct that is not modelled.
  Unmodelled,
  /// The path steps over a callee that is not proved.
  Unproved,
  /// The object may have a trait that gives it another automaton.
  MixedTraits,
  /// A new object may be one that is known by its number.
  Reused,
  /// Unseen code was handed a free lock, and may have taken it.
  Taken,
  /// The path goes on after unseen code has been told of a failure.
  FailureHandler,
  /// The path tests a flag that may say whether the lock is held.
  Mirrored,
  /// Taking a lock fails on the path, whose tests would pass without that too.
  UntestedFailure,
  /// Releasing a lock fails on the path.
  FailedRelease,
  /// The path has an event twice, since two arguments are one object.
  PassedTwice,
  /// The path needs a value that the code most likely never sees.
  UnlikelyValue,
  /// The path goes on after unseen code that may never return.
  MayNotReturn,
  /// Too few callers show that unseen code opens the object.
  GuessedOpener,
  /// A function that says whether to have events says both yes and no.
  ChangedAnswer,
  /// The object that a lock guards is being made or destroyed.
  Unshared,
  /// Another file sets the object up, and may give it a trait.
  UnseenTrait,
  /// The function is one step of a walk, whose place says what is held.
  Stepwise,
  /// The function releases the lock in a mode that its caller has chosen.
  CallersMode,
  /// What is declared of the function happens under a condition.
  Conditional,
  /// Unseen code runs that the file leaves its locks to.
  Released,
  /// A callee's event depends on which kind of object it is given.
  GuessedKind,
  /// A callee throws only if one of its calls on a lock fails.
  FailedLock,
};

/// A stack symbol that is there `count` times, which is at least once.
struct Symbols {
  static constexpr ScalarType CountType = ScalarType::offset();

  StackSymbol symbol;
  TermId count;
  bool operator==(const Symbols &) const = default;
};
using Stack = llvm::SmallVector<Symbols, 0>;

/// An automaton that began in `from`, with `popped` on top of its stack, is now
/// in `to`, with `pushed` in their place. Without a stack, the two states are
/// whole configurations.
struct Effect {
  static constexpr uint32_t Untouched = UINT32_MAX;

  /// `Untouched` stands for any state, and leaves it as it is.
  uint32_t from = Untouched, to = Untouched;
  /// From the top down, and from the bottom up.
  Stack popped, pushed;
  /// Nothing lies below those.
  bool isGrounded = false;
  /// `from` is known, and no guess about a caller.
  bool isKnown = false;
  /// The value is no object on these paths, as after a failed `fopen`.
  bool isAbsent = false;
  /// It has been in another configuration than the first.
  bool hasMoved = false;
  /// A rule says that a function has taken it over.
  bool isTaken = false;
  /// And so it is wrong to move it on.
  bool isDisowned = false;
  /// Something that outlives the run refers to it.
  bool isKept = false;
  Doubt doubt = Doubt::None;
  /// The unseen function that it was handed to, if known.
  FunctionId receiver;

  bool isUntouched() const { return from == Untouched && !isAbsent; }
  /// Whether it leaves every configuration that it applies to as it is.
  bool isNeutral() const {
    return from == to && llvm::equal(popped, llvm::reverse(pushed)) &&
           !isAbsent && !isTaken;
  }
  /// All but the counts.
  bool hasShapeOf(const Effect &other) const;
  bool operator==(const Effect &other) const {
    return hasShapeOf(other) && popped == other.popped &&
           pushed == other.pushed;
  }
  uint64_t hash(const Terms &terms) const;
};

/// An effect, and what holds on the paths that have it. Keeping that for each
/// object is what lets paths merge although their objects differ.
struct Case {
  Effect effect;
  Facts guard;
  bool operator==(const Case &) const = default;
};
using Cases = llvm::SmallVector<Case, 4>;

/// Adds a case, or joins its guard to that of the one with the same effect.
void addCase(Terms &terms, Cases &cases, Case added);

struct Object {
  TermId identity;
  /// Which of the property's bodies applies; 0 is the plain one.
  uint8_t variant = 0;
  /// For an object that no caller can name: the states, as bits, in which it
  /// cannot have begun because some path would break the property.
  uint64_t refuted = 0;
  /// None if every path here has broken the property for it.
  SharedList<Case> cases;

  bool isNeutral() const {
    return llvm::all_of(
        cases, [](const Case &each) { return each.effect.isNeutral(); });
  }
  /// Drops the guards if they choose nothing.
  /// Where one case for each state is all, they lose their guards unless they
  /// are to be kept `exact`.
  void setCases(Cases all, bool exact = false);
  bool operator==(const Object &) const = default;
};

} // namespace pathverify
