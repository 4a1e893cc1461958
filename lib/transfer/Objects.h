// The objects of a tuple: which one an event is on, and which others it may be.
#pragma once

#include "transfer/Stepper.h"

namespace pathverify {

/// So many handles that are numbers are known to all code by them.
constexpr int StandardNumbers = 3;

/// The identity of the one automaton of a property without objects.
inline TermId wholeRun(Terms &terms) { return terms.truth(true); }

/// Takes a case to those that come of it.
using CaseAction = llvm::function_ref<void(Stepper &, Case, Cases &)>;

struct Target {
  /// What the code passes, and where the user wrote that.
  TermId value;
  Span name;
  /// A boolean without which nothing happens; may be none.
  TermId condition;
  /// The action leaves the cases as they are, and only reports.
  bool isProbe = false;
  /// The one whose summary is applied, if it is no event.
  FunctionId callee;
  /// The value is read from a field or a global.
  bool isStored = false;
  Declared declared;
  /// None if it is no event.
  EventId event;
};

/// For `Finding::declarations`; empty if the object may be any.
llvm::SmallVector<CellId, 0> declarationsOf(const Run &run, TermId identity);

/// Applies `action` to the object, and under a condition to each other that it
/// may be. False if the path cannot happen.
bool actOn(Transfer &at, const Target &target, CaseAction action);
/// For an event on a value from unseen code; `identity` may be none.
void meetForeignObject(Transfer &at, TermId identity);

/// The object as it is, or as it would be if first met now.
Object objectFor(Transfer &at, TermId identity);
/// The same for an object that the tuple lacks.
Object unmetObject(Run &run, TermId identity);
/// A condition under which two identities are one object; none if they differ.
TermId sameness(Transfer &at, TermId first, TermId second);

void chargeForGuards(Transfer &at, const Object &object);
/// The cases that the tuple's facts allow, with those facts in their guards.
Cases possibleCases(Transfer &at, const Object &object);
/// A coarse guard keeps few facts, and first those that rule out another case.
void shortenGuards(Run &run, Cases &cases);
/// Takes the tuple's facts out of the guards again.
void storeCases(Transfer &at, Object object, Cases cases);
void changeEffects(Transfer &at, const Object &object,
                   llvm::function_ref<void(Effect &)> change);
/// Of every object that the function has begun something with; of its own.
void doubtAll(Transfer &at, Doubt doubt);
void doubtOwn(Transfer &at, Doubt doubt);

/// If nothing lies below what the effect has pushed.
Acceptance accepts(const Automaton &automaton, const Effect &effect);
bool isViable(const Terms &terms, const Automaton &automaton,
              const Effect &effect);
/// The configuration that an effect leaves, with a symbol once for each count
/// that is no constant, and nothing below what it has pushed.
Configuration configurationAfter(const Terms &terms, const Automaton &automaton,
                                 const Effect &effect);
/// Whether the object cannot have begun in that state.
bool isRefuted(const Object &object, uint32_t state);
/// Whether no state is left that the object can have begun in.
bool isRefuted(const Automaton &automaton, const Object &object);
/// Whether it is in a state that does not accept, and is still the function's.
bool isUnfinished(Transfer &at, const Object &object, const Effect &effect);

} // namespace pathverify
