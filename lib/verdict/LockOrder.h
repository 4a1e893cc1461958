// The verdicts on an `acyclic` property. A cycle is made of the nestings of
// several roots, so all are judged together.
#pragma once

#include "report/Picture.h"
#include "verdict/VerifyProperty.h"

namespace pathverify {

Results verifyLockOrder(Analysis &analysis, const llvm::BitVector &wanted);

/// Adds a node for each lock and an arrow for each nesting, unless it is there.
/// Those of cycles that get a warning are marked.
void drawLockOrder(Analysis &analysis, Picture &picture);

} // namespace pathverify
