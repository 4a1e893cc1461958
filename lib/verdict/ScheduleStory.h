// A failing schedule as a user would tell it, thread by thread.
#pragma once

#include "report/Result.h"
#include "threads/Deadlock.h"
#include "threads/Schedule.h"
#include "transfer/Analysis.h"
#include "unfold/Unfold.h"

namespace pathverify {

/// In quotes.
std::string nameOf(Analysis &analysis, const threads::SharedObject &subject);

/// The violation has no thread if the root alone has events on the object.
Violation explainSchedule(Analysis &analysis,
                          const threads::Unfolding &unfolding,
                          const threads::Question &question,
                          const threads::Schedule &schedule);

Violation explainDeadlock(Analysis &analysis,
                          const threads::Unfolding &unfolding,
                          const threads::Deadlock &deadlock);

} // namespace pathverify
