// Short stand-ins for contents, the same in every run and on every machine.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace pathverify {

using Digest = uint64_t;

inline Digest digestOfPart(uint64_t number) { return number; }
inline Digest digestOfPart(llvm::StringRef text) {
  return llvm::xxh3_64bits(text);
}

/// Of numbers, other digests and texts, in their order.
template <class... Parts> Digest digestOf(const Parts &...parts) {
  const Digest all[] = {digestOfPart(parts)...};
  return llvm::xxh3_64bits(
      llvm::ArrayRef(reinterpret_cast<const uint8_t *>(all), sizeof all));
}

} // namespace pathverify
