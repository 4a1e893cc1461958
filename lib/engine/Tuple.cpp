#include "engine/Tuple.h"

namespace pathverify {

std::vector<TermId> Tuple::countedTerms() const {
  std::vector<TermId> all =
      relations.empty() ? std::vector<TermId>() : relations.atoms();
  for (const Object &object : objects)
    for (const Surplus &surplus : object.surpluses)
      all.push_back(surplus.length);
  return all;
}

size_t Tuple::Hash::operator()(const Tuple &tuple) const {
  uint64_t code = mixHash(tuple.memory.hash() + 1, tuple.facts.hash());
  code = mixHash(code, llvm::Make_64(tuple.exception.type.index,
                                     tuple.insertions + tuple.place));
  code = mixHash(code, static_cast<uint64_t>(tuple.doubt));
  for (const TermId storage : tuple.escaped)
    code = mixHash(code, storage.index);
  for (const Object &object : tuple.objects) {
    code =
        mixHash(code, llvm::Make_64(object.entry.index, object.current.index));
    code = mixHash(code, llvm::Make_64(object.identity.index,
                                       (object.handed ? 2 : 0) +
                                           (object.changed ? 1 : 0)));
  }
  return code;
}

} // namespace pathverify
