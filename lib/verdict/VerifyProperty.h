// The walk over the roots for one property, which is the same for one file and
// for a linked program.
#pragma once

#include "verdict/Unreleased.h"
#include "verdict/Verify.h"

namespace pathverify {

/// All that comes of judging one root.
struct Judgement {
  std::optional<Result> result;
  /// Of the root, and of the callees that were judged for its sake.
  LockUses locks;
};

/// Returns what `judge` would, perhaps from an earlier run.
using Recall = llvm::function_ref<Judgement(
    const Root &, llvm::function_ref<Judgement()> judge)>;

/// A root that is not `wanted` is judged only if another seems to forget a
/// lock, since it may be the one that releases it.
Results verifyProperty(Analysis &analysis, const llvm::BitVector &wanted,
                       Recall recall = {});

} // namespace pathverify
