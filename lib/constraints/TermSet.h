#pragma once

#include "constraints/Terms.h"

namespace pathverify {

/// A short-lived set that needs no hashing. It borrows a flag for each term
/// from `Terms`, and gives them back clear.
class TermSet {
public:
  explicit TermSet(Terms &terms) : terms(terms) {
    if (!terms.spareFlags.empty())
      flags = terms.spareFlags.pop_back_val();
  }
  TermSet(const TermSet &) = delete;
  TermSet &operator=(const TermSet &) = delete;
  ~TermSet() {
    clear();
    terms.spareFlags.push_back(std::move(flags));
  }

  bool contains(TermId id) const {
    return id.index < flags.size() && flags[id.index] != 0;
  }
  size_t size() const { return members.size(); }

  void insert(TermId id) {
    if (contains(id))
      return;
    if (id.index >= flags.size())
      flags.resize(2 * terms.size());
    flags[id.index] = 1;
    members.push_back(id);
  }
  void clear() {
    for (const TermId id : members)
      flags[id.index] = 0;
    members.clear();
  }

private:
  Terms &terms;
  std::vector<uint8_t> flags;
  llvm::SmallVector<TermId, 64> members;
};

} // namespace pathverify
