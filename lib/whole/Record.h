// The judgement of one root, as an entry of the cache.
#pragma once

#include "verdict/VerifyProperty.h"

namespace pathverify {

std::string writeRecord(Judgement judgement);
/// None unless `bytes` are a whole record.
std::optional<Judgement> readRecord(llvm::StringRef bytes);

} // namespace pathverify
