#include "unfold/ThreadState.h"

namespace pathverify::threads {

constexpr int64_t LostNumber = INT64_MIN;

TermId lostValue(Terms &terms, ScalarType type) {
  return terms.leaf(Term::Input, LostNumber, type);
}

bool isLostValue(const Terms &terms, TermId value) {
  return terms[value].kind == Term::Input && terms[value].value == LostNumber;
}

llvm::hash_code ThreadState::hash() const {
  return llvm::hash_combine(
      frame, after, turn, memory.hash(), facts.hash(), regions.size(),
      llvm::hash_combine_range(published.begin(), published.end()),
      llvm::hash_combine_range(locks.begin(), locks.end()),
      llvm::hash_combine_range(running.begin(), running.end()));
}

static bool anyTerm(const ThreadState &state, bool withAddresses,
                    auto isWanted) {
  const auto test = [&](TermId term) { return term && isWanted(term); };
  return llvm::any_of(state.memory.all(),
                      [&](const Slot &slot) {
                        return test(slot.value) ||
                               (withAddresses && test(slot.address));
                      }) ||
         llvm::any_of(state.regions,
                      [&](const Region &region) {
                        return test(region.fill) ||
                               (withAddresses && test(region.address));
                      }) ||
         llvm::any_of(state.locks, test);
}

llvm::DenseSet<TermId> ThreadState::leavesHeld(const Terms &terms,
                                               bool withAddresses) const {
  llvm::DenseSet<TermId> held;
  anyTerm(*this, withAddresses, [&](TermId term) {
    held.insert(terms.leaves(term).begin(), terms.leaves(term).end());
    return false;
  });
  return held;
}

bool ThreadState::holds(const Terms &terms, TermId leaf,
                        bool withAddresses) const {
  return anyTerm(*this, withAddresses, [&](TermId term) {
    return llvm::is_contained(terms.leaves(term), leaf);
  });
}

void ThreadState::endStorage(const Terms &terms,
                             llvm::function_ref<bool(TermId)> isEnded) {
  const auto liesInEnded = [&](TermId address) {
    return address && isEnded(terms.address(address).base);
  };
  memory.erase([&](const Slot &slot) { return liesInEnded(slot.address); });
  std::erase_if(regions, [&](const Region &region) {
    return liesInEnded(region.address);
  });
  counted.eraseIf(liesInEnded);
  std::erase_if(locks, liesInEnded);
}

void ThreadState::tidy(const Terms &terms) {
  const auto isGone = [&](TermId term) {
    return llvm::any_of(terms.leaves(term), [&](TermId leaf) {
      const Term::Kind kind = terms[leaf].kind;
      return (kind == Term::Symbol || kind == Term::Handle) &&
             !holds(terms, leaf, false);
    });
  };
  memory.erase([&](const Slot &slot) { return isGone(slot.address); });
  std::erase_if(regions,
                [&](const Region &region) { return isGone(region.address); });
  facts.forget([&](const Fact &fact) { return isGone(fact.term); });
}

} // namespace pathverify::threads
