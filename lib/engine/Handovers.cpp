#include "engine/Handovers.h"

#include "transfer/Objects.h"
#include "transfer/Outcomes.h"

namespace pathverify {

static std::optional<Wide> constantResultOf(Transfer &at) {
  const TermId result = resultOf(at);
  return result ? at.tuple.facts.valuesOf(at.run->terms, result).single()
                : std::nullopt;
}

/// The unfinished handle of its own that the slot of an output holds, if any.
static TermId handedBackIn(Transfer &at, const Slot &slot) {
  Terms &terms = at.run->terms;
  const TermId identity = identityOf(terms, slot.value);
  const Object *object = at.tuple.find(identity);
  if (!object || !slot.isWritten || terms[identity].kind != Term::Handle ||
      terms[terms.address(slot.address).base].kind != Term::Input ||
      !slot.cell || at.run->program[slot.cell].kind != Cell::Pointee)
    return {};
  return llvm::any_of(possibleCases(at, *object),
                      [&](const Case &each) {
                        return isUnfinished(at, *object, each.effect);
                      })
             ? identity
             : TermId();
}

void doubtUntoldHandovers(llvm::MutableArrayRef<Transfer> exits) {
  for (Transfer &at : exits) {
    const std::optional<Wide> result = constantResultOf(at);
    if (!result || !at.run->analysis.hasHandles)
      continue;
    for (const Memory known = at.tuple.memory; const Slot &slot : known.all()) {
      const TermId handle = handedBackIn(at, slot);
      if (!handle)
        continue;
      bool isAmbiguous = false;
      bool hasOwnResult = false;
      for (Transfer &other : exits) {
        const Slot *theirs = other.tuple.memory.find(slot.address);
        if (constantResultOf(other) == result)
          isAmbiguous |= !theirs || !theirs->isWritten;
        else
          hasOwnResult |= theirs && handedBackIn(other, *theirs);
      }
      if (isAmbiguous && hasOwnResult)
        at.report({.text = "{} is handed back with a result that another exit "
                           "gives without it",
                   .name = at.run->spellings.lookup(handle),
                   .isForRoots = true});
    }
  }
}

} // namespace pathverify
