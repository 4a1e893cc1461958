// Whether events are balanced does not depend on what lies below them on the
// stack. So a function that is balanced by itself is judged once, with
// constraints of its own, and its callers pass over it.
#pragma once

#include "engine/Judge.h"

namespace pathverify {

class Neutrals {
public:
  explicit Neutrals(Analysis &analysis);

  /// Judges the root, and before it the callees that may be neutral.
  Ruling judge(const Root &root);

private:
  void judgeBottomUp(FunctionId root);
  void judgeCycle(llvm::ArrayRef<FunctionId> members);

  Analysis &analysis;
  bool applies;
  llvm::DenseSet<FunctionId> begun;
  llvm::DenseMap<FunctionId, Ruling> rulings;
};

} // namespace pathverify
