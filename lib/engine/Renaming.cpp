#include "engine/Renaming.h"

namespace pathverify {
namespace {

/// Guesses the renaming from the slots that the two have in common.
struct LeafMatcher {
  void match(TermId mine, TermId theirs) {
    if (!mine || !theirs || terms.isStable(theirs) || names.contains(theirs))
      return;
    const Term &x = terms[mine];
    const Term &y = terms[theirs];
    if (x.kind != y.kind || x.type != y.type || x.loss != y.loss)
      return;
    if (!y.isLeaf()) {
      match(x.left, y.left);
      match(x.right, y.right);
    } else if (y.kind != Term::Local && y.kind != Term::Somewhere &&
               taken.insert(mine).second) {
      names[theirs] = mine;
    }
  }

  void match(const Memory &mine, const Memory &theirs) {
    for (const Slot &slot : theirs.all()) {
      Substitution known = names;
      if (const Slot *same = mine.find(terms.substitute(slot.address, known)))
        match(same->value, slot.value);
    }
  }

  Terms &terms;
  Substitution names = Substitution();
  llvm::SmallDenseSet<TermId, 16> taken = llvm::SmallDenseSet<TermId, 16>();
};

} // namespace

bool differOnlyInNames(Terms &terms, const Tuple &first, Tuple second) {
  if (first.memory.all().size() != second.memory.all().size() ||
      first.facts.all().size() != second.facts.all().size())
    return false;
  LeafMatcher matcher{terms};
  matcher.match(first.variables, second.variables);
  matcher.match(first.memory, second.memory);
  Substitution done = matcher.names;
  bool isOneToOne = true;
  second.mapTerms([&](TermId term) {
    if (!term)
      return term;
    for (const TermId leaf : terms.leaves(term))
      isOneToOne &=
          matcher.names.contains(leaf) || !matcher.taken.contains(leaf);
    return isOneToOne ? terms.substitute(term, done) : term;
  });
  return isOneToOne && first == second;
}

} // namespace pathverify
