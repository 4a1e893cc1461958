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
}

size_t Tuple::Hash::operator()(const Tuple &tuple) const {
  llvm::hash_code code =
      llvm::hash_combine(tuple.memory.hash(), tuple.facts.hash(), tuple.doubt,
                         tuple.exception.type, tuple.escaped.size());
  for (const Object &object : tuple.objects)
    code = llvm::hash_combine(code, object.identity, object.entry,
                              object.current, object.handed, object.changed);
  return code;
}

} // namespace pathverify
