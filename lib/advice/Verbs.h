// What English names say about the two halves of a pair.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace pathverify {

struct Affinity {
  enum Kind : uint8_t {
    /// A thread holds it, as a lock.
    Held,
    /// It may be begun again before it ends.
    Nested,
    /// It is made once and ended once.
    Owned,
  };
  Kind kind = Owned;
  std::string firstVerb, secondVerb;
  /// The other words that both names have, joined by `_`.
  std::string stem;
  /// The first only tries.
  bool isAttempt = false;
};

/// Whether the qualified name has a word that may begin or end something.
bool hasVerb(llvm::StringRef name);

/// Whether it has a word that may end something, or make something
/// that keeps an argument.
bool soundsLikeKeeper(llvm::StringRef name);

/// None unless `second` sounds as if it undoes `first`.
std::optional<Affinity> affinityOf(llvm::StringRef first,
                                   llvm::StringRef second);

} // namespace pathverify
