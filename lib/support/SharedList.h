// A list that is copied far more often than it is changed. Copies share their
// elements and their hash until one of them is edited.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLExtras.h"
#include <bit>
#include <optional>
#include <vector>

namespace pathverify {

/// Folds `value` into `hash`, at a small part of the cost of `hash_combine`.
constexpr uint64_t mixHash(uint64_t hash, uint64_t value) {
  const uint64_t product = (std::rotl(hash, 29) ^ value) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 32U);
}

/// Copies must stay in one thread.
template <class Element> class SharedList {
public:
  llvm::ArrayRef<Element> all() const {
    return shared ? llvm::ArrayRef(shared->elements)
                  : llvm::ArrayRef<Element>();
  }

  std::vector<Element> &edit() {
    if (!shared || shared->UseCount() > 1) {
      auto own = llvm::makeIntrusiveRefCnt<Shared>();
      own->elements.reserve(all().size() + 1);
      own->elements.assign(all().begin(), all().end());
      shared = std::move(own);
    }
    shared->hash.reset();
    return shared->elements;
  }

  /// Asks `predicate` once about each element, in order.
  template <class Predicate> void erase(Predicate predicate) {
    const auto first = llvm::find_if(all(), predicate) - all().begin();
    if (first == std::ssize(all()))
      return;
    std::vector<Element> &elements = edit();
    const auto gap = elements.begin() + first;
    elements.erase(std::remove_if(gap + 1, elements.end(), predicate),
                   elements.end());
    elements.erase(gap);
  }

  auto begin() const { return all().begin(); }
  auto end() const { return all().end(); }
  bool empty() const { return all().empty(); }
  size_t size() const { return all().size(); }

  bool operator==(const SharedList &other) const {
    return shared == other.shared || all() == other.all();
  }

  /// `hashOf` is the same function in every call.
  template <class Hasher> uint64_t hash(Hasher hashOf) const {
    if (!shared)
      return 0;
    if (!shared->hash) {
      uint64_t code = 0;
      for (const Element &element : shared->elements)
        code = mixHash(code, hashOf(element));
      shared->hash = code;
    }
    return *shared->hash;
  }

private:
  struct Shared : llvm::RefCountedBase<Shared> {
    std::vector<Element> elements;
    std::optional<uint64_t> hash;
  };

  llvm::IntrusiveRefCntPtr<Shared> shared;
};

} // namespace pathverify
