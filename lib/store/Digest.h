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

inline Digest digestOfAll(llvm::ArrayRef<Digest> all) {
  return llvm::xxh3_64bits(
      llvm::ArrayRef(reinterpret_cast<const uint8_t *>(all.data()),
                     all.size() * sizeof(Digest)));
}

/// Of numbers, other digests and texts, in their order.
template <class... Parts> Digest digestOf(const Parts &...parts) {
  return digestOfAll({digestOfPart(parts)...});
}

} // namespace pathverify
