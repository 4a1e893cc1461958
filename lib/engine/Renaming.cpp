#include "engine/Renaming.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

Tuple renamed(Terms &terms, const Tuple &tuple, const Renaming &names) {
  if (names.empty())
    return tuple;
  const auto rename = [&](TermId root) {
    return terms.substitute(root, [&](TermId leaf) {
      return names.contains(leaf) ? names.lookup(leaf) : leaf;
    });
  };
  Tuple result = tuple;
  result.memory = {};
  result.facts = {};
  result.relations = tuple.relations.renamed(rename);
  for (Object &object : result.objects) {
    object.identity = rename(object.identity);
    for (Surplus &surplus : object.surpluses)
      surplus.length = rename(surplus.length);
  }
  for (const Slot &slot : tuple.memory.all())
    result.memory.put(
        {rename(slot.address), rename(slot.value), slot.cell, slot.history});
  for (const Fact &fact : tuple.facts.all())
    std::ignore = result.facts.restrict(terms, rename(fact.term), fact.values);
  for (TermId &base : result.escaped)
    base = rename(base);
  llvm::sort(result.escaped);
  return result;
}

void renumber(Terms &terms, Tuple &tuple, llvm::ArrayRef<TermId> pinned) {
  llvm::SmallSetVector<TermId, 8> leaves;
  tuple.forEachTerm([&](TermId root) {
    for (const TermId leaf : terms.leaves(root))
      if (terms[leaf].kind != Term::Input && terms[leaf].kind != Term::Local &&
          !llvm::binary_search(pinned, leaf))
        leaves.insert(leaf);
  });
  llvm::SmallDenseSet<TermId, 8> taken;
  Renaming names;
  for (const TermId leaf : leaves) {
    const Term &term = terms[leaf];
    TermId name;
    uint32_t ordinal = 0;
    do
      name = terms.leaf(term.kind, term.value, term.type, ordinal++);
    while (llvm::binary_search(pinned, name) || !taken.insert(name).second);
    if (name != leaf)
      names[leaf] = name;
  }
  if (!names.empty())
    tuple = renamed(terms, tuple, names);
}

} // namespace pathverify
