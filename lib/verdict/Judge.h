// The verdict on one property in one root: its summary is the proof, and a
// search confirms what that suspects.
#pragma once

#include "report/Result.h"
#include "transfer/Run.h"
#include "verdict/Confirm.h"

namespace pathverify {

struct Ruling {
  /// Lacks the names of the property and the root. None if no path reaches an
  /// event.
  std::optional<Result> result;
  /// A defect in a callee may lie on paths that were not searched.
  bool hidesCallees = false;
  std::vector<Cause> causes;
  Proof proof;
  /// It took many steps, or rests on a callee's ruling that did.
  bool isDear = false;
};

using RulingOn = llvm::function_ref<const Ruling &(FunctionId)>;

/// A library's helper, and what runs before or after `main`, may make sense
/// only in its caller.
inline bool standsAlone(const Function &function) {
  return !function.inSystemHeader && !function.isPhase;
}

/// Makes the verdict `violated`. A violation that is there already is not
/// added.
void addViolation(Result &result, Violation violation);

/// As if the threads that it starts had no events.
Ruling judgeOwnThread(Analysis &analysis, const Root &root, bool isCallee,
                      Treatments treatmentOf);
/// `own` with those threads. `rulingOn` judges the own thread of a task.
Ruling judgeWithThreads(Analysis &analysis, const Root &root, Ruling own,
                        RulingOn rulingOn);

} // namespace pathverify
