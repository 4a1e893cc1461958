// The judgement of one root, as an entry of the cache.
#pragma once

#include "verdict/VerifyProperty.h"
#include "whole/Digests.h"

namespace pathverify {

std::string writeRecord(Judgement judgement, const Digests &digests);
/// None unless `bytes` are a whole record.
std::optional<Judgement> readRecord(llvm::StringRef bytes,
                                    const Digests &digests);

} // namespace pathverify
