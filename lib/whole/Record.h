// Results as the bytes of an entry in the cache.
#pragma once

#include "verdict/VerifyProperty.h"

namespace pathverify {

/// Each with the place of its root in some list.
using ResultList = std::vector<std::pair<uint32_t, Result>>;

/// `Value` is a `Judgement` or a `ResultList`.
template <class Value> std::string writeRecord(Value value);
/// False if the bytes are no such record.
template <class Value> bool readRecord(llvm::StringRef bytes, Value &value);

} // namespace pathverify
