// Typed indices, so that a node is never mistaken for a function.
#pragma once

#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/Hashing.h"
#include <compare>
#include <cstddef>
#include <cstdint>

namespace pathverify {

/// An index into the table that owns the values named by `Tag`. A
/// default-constructed one names nothing and converts to false.
template <class Tag> struct Id {
  static constexpr uint32_t None = UINT32_MAX;
  uint32_t index = None;

  constexpr Id() = default;
  constexpr explicit Id(size_t index) : index(static_cast<uint32_t>(index)) {}
  constexpr explicit operator bool() const { return index != None; }
  constexpr auto operator<=>(const Id &) const = default;

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
  friend llvm::hash_code hash_value(Id id) {
    return llvm::hash_value(id.index);
  }
};

} // namespace pathverify

template <class Tag> struct llvm::DenseMapInfo<pathverify::Id<Tag>> {
  using Id = pathverify::Id<Tag>;
  static Id getEmptyKey() { return Id(Id::None - 1); }
  static Id getTombstoneKey() { return Id(Id::None - 2); }
  static unsigned getHashValue(Id id) { return id.index * 37U; }
  static bool isEqual(Id a, Id b) { return a == b; }
};
