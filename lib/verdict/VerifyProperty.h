// The walk over the roots for one property, which is the same for one file and
// for a linked program.
#pragma once

#include "transfer/Analysis.h"
#include "verdict/Verify.h"

namespace pathverify {

/// All that comes of judging one root.
struct Judgement {
  std::optional<Result> result;
  /// It rests on functions that the root does not lead to.
  bool restsOnOthers = false;
};

/// Returns what `judge` would, perhaps from an earlier run.
using Recall = llvm::function_ref<Judgement(
    const Root &, llvm::function_ref<Judgement()> judge)>;

/// Has the last word on a result.
using Qualify = llvm::function_ref<void(const Root &, Result &)>;

Results verifyProperty(Analysis &analysis, const llvm::BitVector &wanted,
                       Recall recall = {}, Qualify qualify = {});

} // namespace pathverify
