// The verdict on one property in one root. A first run follows the objects that
// events create, and sights all others; each of those then gets its own.
#pragma once

#include "engine/Analysis.h"
#include "engine/Unreleased.h"
#include "report/Result.h"

namespace pathverify {

struct Ruling {
  /// Lacks the names of the property and the root. None if no path reaches an
  /// event.
  std::optional<Result> result;
  /// It is proved to need the start state only, and to leave that as it is.
  bool isNeutral = false;
  bool ranOutOfBudget = false;
  /// Whatever the verdict, some paths were not decided.
  bool leavesPathsOpen = false;
  std::vector<LockUse> locks;
  Company company = Company::None;
  /// It rests on values that another thread could write.
  bool readsMemory = false;
  std::vector<GivenObject> givenObjects;
  Footprint footprint;
};

/// Makes the verdict `violated`. A violation that is there already is not
/// added.
void addViolation(Result &result, Violation violation);

/// A thread with events leaves this open.
Ruling judgeOwnThread(Analysis &analysis, const Root &root);
/// With the threads that it starts.
Ruling judgeRoot(Analysis &analysis, const Root &root);

} // namespace pathverify
