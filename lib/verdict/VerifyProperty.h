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

/// The two steps of `verifyProperty`. The results of the first have no sites.
Results judgeRoots(Analysis &analysis, const llvm::BitVector &wanted,
                   Recall recall = {});
void judgeSites(Analysis &analysis, Results &results);

Results verifyProperty(Analysis &analysis, const llvm::BitVector &wanted);

} // namespace pathverify
