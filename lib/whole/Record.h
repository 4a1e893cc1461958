// The outcome of a batch, as an entry of the cache.
#pragma once

#include "whole/Batch.h"

namespace pathverify {

std::string writeRecord(BatchOutcome outcome, const Digests &digests);

/// None unless the program still has all the record's grounds.
std::optional<BatchOutcome> readRecord(llvm::StringRef bytes,
                                       const Digests &digests);

} // namespace pathverify
