// The verdict on a root across the interleavings of its threads.
#pragma once

#include "threads/Question.h"
#include "unfold/Unfold.h"
#include "verdict/Judge.h"

namespace pathverify {

constexpr llvm::StringLiteral ThreadsOutOfBudget =
    "the analysis of its threads ran out of its budget of steps";

/// From the start state of the object's automaton.
threads::Question questionAbout(Analysis &analysis, const Root &root,
                                const threads::Unfolding &unfolding,
                                threads::ObjectId object);

/// Unfolds the root with its threads and interrupts, and again with longer
/// loops while `judge` finds it inconclusive.
Result
judgeUnfolded(Analysis &analysis, const Root &root, size_t budget,
              llvm::function_ref<Result(const threads::Unfolding &)> judge);

/// The result lacks the names of the property and the root.
Result judgeInterleavings(Analysis &analysis, const Root &root, size_t budget);

/// The whole budget, and once more for each so many nodes of the root.
size_t budgetOfThreads(Analysis &analysis, const Root &root);

/// Whether it leads to a thread-local object whose destructor has events.
bool endsThreadLocal(Analysis &analysis, FunctionId function);
inline constexpr const char *EndsThreadLocal =
    "a thread-local object with events is destroyed as its thread ends";

} // namespace pathverify
