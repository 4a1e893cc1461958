// The verdict on a root whose threads have events.
#pragma once

#include "engine/Judge.h"
#include "threads/Question.h"
#include "unfold/Unfold.h"

namespace pathverify {

/// From the start state of the object's automaton.
threads::Question questionAbout(Analysis &analysis, const Root &root,
                                const threads::Unfolding &unfolding,
                                threads::ObjectId object);

/// `alone` is the ruling on the root's own thread. What it has found stands
/// where the interleavings cannot be decided.
Ruling judgeInterleavings(Analysis &analysis, const Root &root, Ruling alone);

} // namespace pathverify
