#include "transfer/Detours.h"

#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

bool isLinked(const Terms &terms, TermId identity) {
  return terms[identity].kind == Term::Initial &&
         (loadsIn(terms, identity) > 1 ||
          !terms.isLasting(rootOf(terms, identity)));
}

void meetLinkedObject(Transfer &at, TermId identity) {
  at.run->notes.set(Notes::MeetsLinkedObject,
                    !identity || !at.run->isGiven(identity));
  if (at.tuple.hasFiledHandle)
    at.report({.text = "{} is found in a structure, and may be an object that "
                       "was put into one",
               .name = at.run->spellings.lookup(identity)});
}

static void giveUpOnWalk(Transfer &at) {
  at.giveUp("'" + at.run->program[at.choices.callee].name +
            "' walks a structure, and may find an object that was put there");
}

void meetWalk(Transfer &at, const Notes &notes,
              llvm::ArrayRef<TermId> arguments) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  const auto isOnWalk = [&](CellId cell, TermId address) {
    const TermId node = terms.address(address).base;
    return llvm::binary_search(notes.walked, cell) &&
           (isExposed(at, node)
                ? loadsIn(terms, node) > 0 || terms[node].isPrivate()
                : llvm::any_of(arguments, [&](TermId argument) {
                    return terms.address(argument).base != node &&
                           leadsTo(at, argument, node);
                  }));
  };
  const auto holdsHandle = [&](const Slot &slot) {
    return slot.isWritten && !terms.constantValue(slot.value) &&
           isOnWalk(slot.cell, slot.address);
  };
  const auto isMoved = [&](const Object &object) {
    return !object.isNeutral() &&
           terms[terms.address(object.identity).base].isPrivate() &&
           isOnWalk(run.declaredOf(object.identity).inner, object.identity);
  };
  if (run.analysis.hasHandles ? llvm::any_of(at.tuple.memory.all(), holdsHandle)
                              : llvm::any_of(at.tuple.objects, isMoved))
    giveUpOnWalk(at);
}

void meetChains(Transfer &at, const Notes &notes,
                llvm::ArrayRef<TermId> arguments) {
  Terms &terms = at.run->terms;
  llvm::SmallVector<std::pair<TermId, TermId>, 4> links;
  for (const Slot &slot : at.tuple.memory.all())
    if (slot.isWritten && !terms.constantValue(slot.value) &&
        llvm::binary_search(notes.links, slot.cell))
      links.emplace_back(terms.address(slot.address).base,
                         terms.address(identityOf(terms, slot.value)).base);
  for (const auto &[node, next] : links) {
    const auto leadsToNode = [&](TermId argument) {
      return leadsTo(at, argument, node);
    };
    if (node == next || !terms[node].isPrivate() ||
        llvm::none_of(links,
                      [&](const auto &link) {
                        return link.second == node && link.first != next &&
                               link.first != node;
                      }) ||
        llvm::none_of(arguments, leadsToNode))
      continue;
    lose(at, next);
    if (notes.has(Notes::MeetsEvent) || at.current().as<Call>()->result)
      giveUpOnWalk(at);
  }
}

bool isGuessedNumber(const Terms &terms, TermId identity) {
  const Term &term = terms[identity];
  return !term.type.isPointer &&
         (term.kind == Term::Constant
              ? term.value >= StandardNumbers
              : isComputed(terms, identity) ||
                    (term.kind == Term::Symbol && term.loss == Loss::Joined));
}

void checkRevival(Transfer &at, const Object &object, const Cases &after) {
  const Terms &terms = at.run->terms;
  const auto isLive = [&](const Object &one, llvm::ArrayRef<Case> cases) {
    return llvm::any_of(cases, [&](const Case &each) {
      return isUnfinished(at, one, each.effect);
    });
  };
  if (terms[object.identity].type.isPointer || !isLive(object, after) ||
      llvm::none_of(object.cases,
                    [&](const Case &each) {
                      return hasEnded(at, object, each.effect);
                    }) ||
      isLive(object, object.cases.all()))
    return;
  if (llvm::any_of(at.tuple.objects, [&](const Object &other) {
        return terms[other.identity].kind == Term::Handle &&
               other.identity != object.identity &&
               isLive(other, other.cases.all());
      }))
    at.report({.text = "{} has been free, so a new object may have its number",
               .name = at.run->spellings.lookup(object.identity)});
}

void endangerHandles(Transfer &at) {
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    if (at.run->terms[object.identity].kind != Term::Handle)
      continue;
    for (const Case &each : possibleCases(at, object))
      if (!each.effect.isAbsent && each.effect.to != each.effect.from)
        at.report({.guard = each.guard,
                   .text = SweptObject.str(),
                   .name = at.run->spellings.lookup(object.identity)});
    changeEffects(at, object, [&](Effect &effect) {
      if (effect.doubt == Doubt::None && isUnfinished(at, object, effect))
        effect.doubt = Doubt::Handed;
    });
  }
}

} // namespace pathverify
