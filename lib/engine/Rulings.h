// The rulings on one property, and what a root gains from those on its callees.
//
// Whether events are balanced does not depend on what lies below them on the
// stack. So a function that is balanced by itself is judged once, with
// constraints of its own, and its callers pass over it.
//
// A root that is too large to decide must not hide a callee that is wrong for
// every caller. So its callees are then judged alone. Once many searches
// have run out of budget, that comes first, and a callee that is not decided is
// not searched again.
#pragma once

#include "engine/Judge.h"
#include "llvm/ADT/MapVector.h"

namespace pathverify {

class Rulings {
public:
  explicit Rulings(Analysis &analysis);

  Ruling judge(const Root &root);
  /// Of the functions judged with unknown callers so far, roots or not.
  const llvm::MapVector<FunctionId, Ruling> &all() const { return rulings; }

private:
  const Ruling &judgeAlone(FunctionId function);
  bool judgesBottomUp() const;
  void judgeBottomUp(FunctionId root);
  void judgeCycle(llvm::ArrayRef<FunctionId> members);
  void judgeMember(FunctionId function);
  bool hasVerifiedCaller(FunctionId function);
  void addViolationsOfCallees(FunctionId root, Result &result);

  Analysis &analysis;
  bool passesOverNeutrals;
  llvm::DenseSet<FunctionId> begun;
  llvm::MapVector<FunctionId, Ruling> rulings;
};

} // namespace pathverify
