// The operations that a `models` rule can give to a library's function.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <array>

namespace pathverify {

/// Stored models keep these numbers.
enum class Model : uint8_t {
  None,
  SameAddress,
};

struct ModelSpelling {
  llvm::StringLiteral name;
  Model model;
  /// With the receiver, and the address for a result of class type.
  unsigned arguments;
};

/// In the order of `Model`, without `None`.
inline constexpr std::array<ModelSpelling, 1> ModelSpellings{{
    {"same_address", Model::SameAddress, 2},
}};

} // namespace pathverify
