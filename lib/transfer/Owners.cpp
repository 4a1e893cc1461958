#include "transfer/Owners.h"

#include "transfer/Detours.h"
#include "transfer/Objects.h"

namespace pathverify {

/// As `Form::Ghost` numbers them; constraints have their protocol's number.
constexpr int64_t KeyGhost = -2, LinkGhost = -3;

static TermId ghost(Terms &terms, int64_t number, TermId value) {
  return terms.make(Form::Ghost, terms.constant(number, ScalarType::integer()),
                    identityOf(terms, value), ScalarType::pointer());
}

static bool isGhost(const Terms &terms, int64_t number, TermId id) {
  return terms.is(id, Form::Ghost) &&
         terms.constantValue(terms[id].left) == number;
}

TermId keyOfOwner(Terms &terms, TermId owner) {
  return ghost(terms, KeyGhost, owner);
}

bool isOwnerKey(const Terms &terms, TermId identity) {
  return isGhost(terms, KeyGhost, identity);
}

bool isLink(const Terms &terms, TermId address) {
  return isGhost(terms, LinkGhost, address);
}

void link(Transfer &at, TermId object, TermId owner) {
  Terms &terms = at.run->terms;
  at.run->addWay(identityOf(terms, owner));
  at.tuple.variables.put({ghost(terms, LinkGhost, object),
                          terms.convert(owner, ScalarType::pointer())});
}

TermId ownership(Transfer &at, TermId key, TermId identity) {
  Terms &terms = at.run->terms;
  const Slot *slot =
      isOwnerKey(terms, key)
          ? at.tuple.variables.find(ghost(terms, LinkGhost, identity))
          : nullptr;
  if (!slot)
    return {};
  const TermId wanted = terms[key].right;
  const TermId owner = identityOf(terms, slot->value);
  const auto number =
      terms[wanted].type.isPointer ? std::nullopt : terms.constantValue(wanted);
  // A link of 0 may also stand for paths that have made none.
  if (number.value_or(0) != 0 && terms.constantValue(owner))
    return number == terms.constantValue(owner) ? terms.truth(true) : TermId();
  if (owner == wanted ||
      (!number && terms[owner].type == terms[wanted].type &&
       !terms.constantValue(owner) &&
       !at.tuple.facts.allows(terms, terms.binary(Op::Equal, owner, wanted),
                              false)))
    return terms.truth(true);
  const Names owners = namesOf(terms, slot->value);
  const Names given = namesOf(terms, wanted);
  const bool mayMeet =
      owners.loss != Loss::None || given.loss != Loss::None ||
      (!terms[wanted].type.isPointer && (number || terms.constantValue(owner) ||
                                         isGuessedNumber(terms, wanted))) ||
      sameness(at, owner, wanted) || llvm::any_of(given.all, [&](TermId name) {
        return llvm::is_contained(owners.all, name);
      });
  at.run->notes.set(Notes::AssumesDistinct, !mayMeet);
  return mayMeet ? terms.make(Form::Is, key, identity, ScalarType::boolean())
                 : TermId();
}

void noteOwners(Transfer &at) {
  Run &run = *at.run;
  for (const Slot &slot : at.tuple.variables.all())
    if (isLink(run.terms, slot.address) && !run.terms.constantValue(slot.value))
      if (const TermId given = run.asGiven(keyOfOwner(run.terms, slot.value)))
        run.subjectOf(given);
}

bool mayOwnerReopen(Analysis &analysis, uint8_t variant, uint32_t state) {
  Acceptor &acceptor = *analysis.automaton(variant).acceptor;
  return llvm::any_of(
      llvm::enumerate(analysis.property.events), [&](const auto &event) {
        if (llvm::none_of(event.value().patterns,
                          std::mem_fn(&CallPattern::isOnOwner)))
          return false;
        if (acceptor.power() != Acceptor::Power::Finite)
          return true;
        const Transition move =
            acceptor.step(Configuration(state), EventId(event.index()));
        return acceptor.acceptance(Configuration(state)) ==
                   Acceptance::Accepts &&
               (move.kind == Transition::Violates ||
                (move.kind == Transition::Moves &&
                 acceptor.acceptance(move.next) != Acceptance::Accepts));
      });
}

llvm::SmallVector<Alias, 2> ownedBy(Transfer &at, TermId key) {
  llvm::SmallVector<Alias, 2> owned;
  const Terms &terms = at.run->terms;
  for (const Memory known = at.tuple.variables;
       const Slot &slot : known.all()) {
    if (!isLink(terms, slot.address))
      continue;
    // A caller's object may have had no event here yet.
    const TermId object = terms[slot.address].right;
    if (const TermId condition =
            at.tuple.find(object) || at.run->isGiven(object)
                ? ownership(at, key, object)
                : TermId())
      owned.push_back({object, condition});
  }
  return owned;
}

} // namespace pathverify
