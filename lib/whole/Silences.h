#pragma once

#include "link/LinkedProgram.h"
#include "report/Result.h"

namespace pathverify {

/// As `suppress` for a parsed file, from the comments that the models keep.
void suppress(std::vector<Result> &results, const LinkedProgram &linked);

} // namespace pathverify
