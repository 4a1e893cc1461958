#pragma once

#include "constraints/Terms.h"

namespace pathverify {

/// A short-lived set that needs no hashing. It borrows a bit for each term from
/// `Terms`, and gives them back clear.
class TermSet {
public:
  explicit TermSet(Terms &terms) : terms(terms) {
    if (!terms.spareBits.empty())
      bits = terms.spareBits.pop_back_val();
  }
  TermSet(const TermSet &) = delete;
  TermSet &operator=(const TermSet &) = delete;
  ~TermSet() {
    clear();
    terms.spareBits.push_back(std::move(bits));
  }

  bool contains(TermId id) const {
    return id.index < bits.size() && bits[id.index];
  }
  size_t size() const { return members.size(); }

  void insert(TermId id) {
    if (contains(id))
      return;
    if (id.index >= bits.size())
      bits.resize(2 * terms.size());
    bits[id.index] = true;
    members.push_back(id);
  }
  void clear() {
    for (const TermId id : members)
      bits[id.index] = false;
    members.clear();
  }

private:
  Terms &terms;
  std::vector<bool> bits;
  llvm::SmallVector<TermId, 64> members;
};

} // namespace pathverify
