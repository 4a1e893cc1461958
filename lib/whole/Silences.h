#pragma once

#include "link/LinkedProgram.h"
#include "report/Result.h"

namespace pathverify {

/// As `suppress` for a parsed file, from the comments that the models keep.
void suppress(std::vector<Result> &results, const LinkedProgram &linked);

/// A bit for each root: set unless it lies in an excluded file.
llvm::BitVector includedRoots(LinkedProgram &linked);

} // namespace pathverify
