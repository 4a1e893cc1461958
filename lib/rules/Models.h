// The operations that a `models` rule can give to a library's function.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <array>

namespace pathverify {

/// As in docs/containers.md. Stored models keep these numbers.
enum class Model : uint8_t {
  None,
  SameAddress,
  ListInsert,
  ListRemove,
  ListSplice,
  ListSwap,
  ListReverse,
  TreeInsert,
  TreeRemove,
  TreeNext,
  TreePrevious,
  BucketCount,
  BucketGrowth,
  TextLength,
  ByteOrder,
  NextPrime,
  WeakLock,
  WeakRelease,
};

struct ModelSpelling {
  llvm::StringLiteral name;
  Model model;
  /// With the receiver, and the address for a result of class type.
  unsigned arguments;
};

/// In the order of `Model`, without `None`.
inline constexpr std::array<ModelSpelling, 17> ModelSpellings{{
    {"same_address", Model::SameAddress, 2},
    {"list_insert", Model::ListInsert, 2},
    {"list_remove", Model::ListRemove, 1},
    {"list_splice", Model::ListSplice, 3},
    {"list_swap", Model::ListSwap, 2},
    {"list_reverse", Model::ListReverse, 1},
    {"tree_insert", Model::TreeInsert, 4},
    {"tree_remove", Model::TreeRemove, 2},
    {"tree_next", Model::TreeNext, 1},
    {"tree_previous", Model::TreePrevious, 1},
    {"bucket_count", Model::BucketCount, 2},
    {"bucket_growth", Model::BucketGrowth, 5},
    {"text_length", Model::TextLength, 1},
    {"byte_order", Model::ByteOrder, 3},
    {"next_prime", Model::NextPrime, 1},
    {"weak_lock", Model::WeakLock, 1},
    {"weak_release", Model::WeakRelease, 1},
}};

} // namespace pathverify
