// The rulings on one property's roots, and on the callees of undecided ones.
#pragma once

#include "verdict/Judge.h"
#include "llvm/ADT/MapVector.h"

namespace pathverify {

/// From outlines alone. Any other root needs no ruling.
bool mayReachEvents(Analysis &analysis, FunctionId root);

class Rulings {
public:
  explicit Rulings(Analysis &analysis);

  /// The result is complete, but for the warnings of `findUnreleased`. None if
  /// the root reaches no event.
  std::optional<Result> judge(const Root &root);
  /// What `findUnreleased` needs of the functions that the roots since the last
  /// call rest on.
  LockUses takeLockUses() { return std::exchange(uses, {}); }

private:
  Ruling judgeOwnThreadOf(const Root &root);
  Ruling withThreads(const Root &root, Ruling own);
  /// As if its threads had no events.
  const Ruling &ownRulingOn(FunctionId function);
  /// With its threads. Also notes its uses of locks.
  const Ruling &rulingOn(FunctionId function);
  /// By its coarse summary.
  const Proof &proofOf(FunctionId function);
  Treatment treatmentOf(FunctionId root, FunctionId callee);
  void addViolationsOfCallees(const Ruling &ruling, Result &result);

  Analysis &analysis;
  llvm::DenseSet<FunctionId> roots;
  std::map<FunctionId, Proof> proofs;
  std::map<FunctionId, Ruling> ownRulings, rulings;
  LockUses uses;
};

} // namespace pathverify
