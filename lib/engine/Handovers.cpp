#include "engine/Handovers.h"

#include "transfer/Objects.h"
#include "transfer/Outcomes.h"
#include "transfer/Sharing.h"

namespace pathverify {

static std::optional<Wide> constantResultOf(Transfer &at) {
  const TermId result = resultOf(at);
  return result ? at.tuple.facts.valuesOf(at.run->terms, result).single()
                : std::nullopt;
}

static bool isOutput(const Transfer &at, const Slot &slot) {
  const Terms &terms = at.run->terms;
  return slot.isWritten && slot.cell &&
         terms[terms.address(slot.address).base].kind == Term::Input &&
         at.run->program[slot.cell].kind == Cell::Pointee;
}

/// The unfinished handle of its own that the slot of an output holds, if any.
static TermId handedBackIn(Transfer &at, const Slot &slot) {
  Terms &terms = at.run->terms;
  const TermId identity = identityOf(terms, slot.value);
  const Object *object = at.tuple.find(identity);
  if (!object || terms[identity].kind != Term::Handle || !isOutput(at, slot))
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

/// Whether the result is a structure or a new block that leads to the handle.
static bool isWithinResult(Transfer &at, TermId handle) {
  Terms &terms = at.run->terms;
  Program &program = at.run->program;
  const std::vector<CellId> &parameters =
      program.body(at.frame->function).parameters;
  if (!parameters.empty() && program[parameters.front()].isTemporary)
    return leadsTo(at, terms.leaf(Term::Input, 0, ScalarType::pointer()),
                   handle);
  const TermId result = resultOf(at);
  return result && identityOf(terms, result) != handle &&
         terms[result].type.isPointer &&
         contentsOf(at, result).contains(handle);
}

void doubtEndedHandovers(llvm::MutableArrayRef<Transfer> exits) {
  for (Transfer &at : exits) {
    Run &run = *at.run;
    if (at.tuple.isAbrupt || !run.analysis.hasHandles ||
        run.analysis.property.isCounted)
      continue;
    const auto isUntold = [&](const Slot &slot) {
      return isOutput(at, slot) && llvm::none_of(exits, [&](Transfer &other) {
               const Slot *theirs = other.tuple.memory.find(slot.address);
               return theirs && handedBackIn(other, *theirs) &&
                      resultOf(other) &&
                      (!constantResultOf(at) ||
                       constantResultOf(other) != constantResultOf(at));
             });
    };
    for (const SharedList<Object> all = at.tuple.objects;
         const Object &object : all) {
      const TermId handle = object.identity;
      const auto holdsIt = [&](const Slot &slot) {
        return llvm::is_contained(namesOf(run.terms, slot.value).all, handle) &&
               isUntold(slot);
      };
      if (run.terms[handle].kind != Term::Handle ||
          !(isWithinResult(at, handle) ||
            llvm::any_of(at.tuple.memory.all(), holdsIt)))
        continue;
      for (const Case &each : possibleCases(at, object))
        if (hasEnded(at, object, each.effect))
          at.report({.guard = each.guard,
                     .text = "{} is handed back after it is released",
                     .name = run.spellings.lookup(handle),
                     .isForRoots = true});
    }
  }
}

} // namespace pathverify
