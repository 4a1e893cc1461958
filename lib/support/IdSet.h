#pragma once

#include "llvm/ADT/BitVector.h"

namespace pathverify {

/// A set of ids as bits, for those that are asked about at every step.
template <class Id> class IdSet {
public:
  bool contains(Id id) const {
    return id.index < bits.size() && bits.test(id.index);
  }
  /// False if it was there already.
  bool insert(Id id) {
    if (contains(id))
      return false;
    bits.resize(std::max(bits.size(), id.index + 1));
    bits.set(id.index);
    return true;
  }
  bool empty() const { return bits.empty(); }

private:
  llvm::BitVector bits;
};

} // namespace pathverify
