#include "engine/Tuple.h"

namespace pathverify {

void Tuple::forEachTerm(llvm::function_ref<void(TermId)> visit) const {
  for (const Object &object : objects)
    if (object.identity)
      visit(object.identity);
  for (const Slot &slot : memory.all()) {
    visit(slot.address);
    visit(slot.value);
  }
  for (const Fact &fact : facts.all())
    visit(fact.term);
  for (const TermId storage : escaped)
    visit(storage);
  for (const TermId term : countedTerms())
    visit(term);
}

std::vector<TermId> Tuple::countedTerms() const {
  std::vector<TermId> all =
      relations.empty() ? std::vector<TermId>() : relations.atoms();
  for (const Object &object : objects)
    for (const Surplus &surplus : object.surpluses)
      all.push_back(surplus.length);
  return all;
}

size_t Tuple::Hash::operator()(const Tuple &tuple) const {
  llvm::hash_code code =
      llvm::hash_combine(tuple.memory.hash(), tuple.facts.hash(), tuple.doubt,
                         tuple.exception.type, tuple.escaped.size(),
                         tuple.insertions, tuple.place);
  for (const Object &object : tuple.objects)
    code = llvm::hash_combine(code, object.identity, object.entry,
                              object.current, object.handed, object.changed);
  return code;
}

} // namespace pathverify
