// Stack summaries: a stack of any depth in a finite form. A symbol may stand
// for a run of equal ones, whose length is a term. A recursive call sees only
// the top of the stack, so one summary serves every depth.
//
// These tuples can show that a property holds, but not that it fails: a path
// through them need not have the lengths that they claim.
#pragma once

#include "engine/State.h"

namespace pathverify {

/// Whether the object's stack is summarised in this run.
bool isSummarised(const State &state, const Object &object);

/// The tuples after `event` has happened `times` times on an object of `state`.
std::vector<State> advanceSummarised(State state, size_t object, EventId event,
                                     TermId times);

/// Merges the neighbours on each stack that are equal.
void mergeRuns(State &state);

/// Takes all but the top off each stack. Returns the objects as they were, with
/// only what was taken.
std::vector<Object> cutStacks(State &state);
void restoreStacks(State &state, llvm::ArrayRef<Object> hidden);

} // namespace pathverify
