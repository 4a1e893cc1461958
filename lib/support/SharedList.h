// A list that is copied far more often than it is changed. Copies share their
// elements and their hash until one of them is edited.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"
#include <array>
#include <bit>
#include <memory>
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
    if (!shared || shared->users > 1) {
      llvm::IntrusiveRefCntPtr<Shared> own(Shared::withRoomFor(size() + 1));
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

  /// In a list that is sorted by `key`: where `wanted` is, or belongs.
  template <class Key> size_t lowerBound(Key Element::*key, Key wanted) const {
    const llvm::ArrayRef<Element> sorted = all();
    size_t first = 0;
    // No branch depends on a comparison, since none could be predicted.
    for (size_t count = sorted.size(); count > 0; count /= 2)
      first +=
          sorted[first + (count / 2)].*key < wanted ? count - (count / 2) : 0;
    return first;
  }
  /// Null if there is none.
  template <class Key>
  const Element *find(Key Element::*key, Key wanted) const {
    const Element *found = begin() + lowerBound(key, wanted);
    return found != end() && found->*key == wanted ? found : nullptr;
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
  /// Lists come and go by the million, in bursts that `malloc` caches badly. So
  /// some are kept for reuse, by the logarithm of their capacity.
  struct Shared {
    static Shared *withRoomFor(size_t count) {
      const unsigned size = llvm::Log2_64_Ceil(count);
      if (size < Sizes && !spare()[size].empty())
        return spare()[size].pop_back_val().release();
      auto *made = new Shared;
      made->elements.reserve(size < Sizes ? size_t{1} << size : count);
      return made;
    }
    // NOLINTBEGIN(readability-identifier-naming)
    void Retain() { ++users; }
    void Release() {
      if (--users == 0)
        retire();
    }
    // NOLINTEND(readability-identifier-naming)

    unsigned users = 0;
    std::vector<Element> elements;
    std::optional<uint64_t> hash;

  private:
    static constexpr size_t Sizes = 8, MaxSpare = 64;

    LLVM_ATTRIBUTE_NOINLINE void retire() {
      std::unique_ptr<Shared> own(this);
      elements.clear();
      if (const unsigned size = llvm::Log2_64(elements.capacity());
          size < Sizes && spare()[size].size() < MaxSpare)
        spare()[size].push_back(std::move(own));
    }
    static auto &spare() {
      thread_local std::array<llvm::SmallVector<std::unique_ptr<Shared>, 0>,
                              Sizes>
          blocks;
      return blocks;
    }
  };

  llvm::IntrusiveRefCntPtr<Shared> shared;
};

} // namespace pathverify
