// Which values a tuple has to remember, and which it may forget.
#include "engine/State.h"

#include "constraints/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

bool State::matters(TermId value) {
  if (!value)
    return false;
  const TermId base = terms->address(terms->unconverted(value)).base;
  const Term &term = (*terms)[base];
  switch (term.kind) {
  case Term::Constant:
  case Term::Foreign:
    return false;
  case Term::Handle:
  case Term::Allocation:
    return true;
  case Term::Function:
    return analysis().alphabet.mattersAsTarget(FunctionId(term.value));
  case Term::Local:
    return analysis().alphabet.isHolder(term.cell());
  default:
    // Someone who is handed this could finish what the root has begun.
    return llvm::any_of(tuple.objects, [&](const Object &object) {
      return follows(object) && object.identity && object.isUnfinished() &&
             terms->address(object.identity).base == base;
    });
  }
}

bool State::carries(TermId first) {
  if (!matters(first))
    return false;
  llvm::SmallVector<TermId> values{terms->unconverted(first)};
  for (size_t next = 0; next < values.size(); ++next) {
    const TermId base = terms->address(values[next]).base;
    if (run->subject && run->subject == withoutOrdinals(*terms, values[next]))
      return true;
    if (!(*terms)[base].isPrivate()) {
      if ((*terms)[base].kind == Term::Handle ||
          ((*terms)[base].kind == Term::Function && matters(base)))
        return true;
      continue;
    }
    for (const Slot &slot : tuple.memory.all())
      if (const TermId value = terms->unconverted(slot.value);
          terms->address(slot.address).base == base &&
          !llvm::is_contained(values, value))
        values.push_back(value);
  }
  return false;
}

bool State::mayOwn(TermId value) {
  if (!matters(value))
    return false;
  const TermId base = terms->address(terms->unconverted(value)).base;
  const Term &term = (*terms)[base];
  // Whether a block escapes decides later whether what it holds is lost.
  return !term.isPrivate() ||
         (term.kind == Term::Allocation && !isExposed(base)) ||
         (run->subject &&
          terms->address(run->subject).base == withoutOrdinals(*terms, base)) ||
         carries(value);
}

bool State::isPartOfIdentity(TermId value) const {
  return !terms->constantValue(value) &&
         llvm::any_of(tuple.objects, [&](const Object &object) {
           return terms->contains(object.identity, value);
         });
}

bool State::isExposed(TermId address) const {
  const TermId base = terms->address(address).base;
  return !(*terms)[base].isPrivate() || llvm::is_contained(tuple.escaped, base);
}

void State::escape(TermId first) {
  for (llvm::SmallVector<TermId> pending{first}; !pending.empty();) {
    const TermId value = pending.pop_back_val();
    const TermId base = terms->address(terms->unconverted(value)).base;
    if (isExposed(base) || !matters(base))
      continue;
    tuple.escaped.insert(llvm::lower_bound(tuple.escaped, base), base);
    for (const Slot &slot : tuple.memory.all())
      if (terms->address(slot.address).base == base)
        pending.push_back(slot.value);
  }
}

void State::lose(TermId pointer) {
  if (carries(pointer))
    blur(pointer);
  escape(pointer);
}

void State::blur(TermId value) {
  for (Object &object : tuple.objects)
    object.blurred |=
        follows(object) && (object.kind == Object::Created ||
                            object.identity == terms->unconverted(value));
}

// Statuses and descriptors share variables. Naming each status by the call that
// gave it would only multiply the tuples.
bool State::isNameless(ExprId id, const Slot &slot) {
  const Alphabet &alphabet = analysis().alphabet;
  const Term &value = (*terms)[terms->unconverted(slot.value)];
  if (!isNumber(value.type) || !alphabet.isIdentity(slot.cell) ||
      alphabet.isConstrained(slot.cell) ||
      isPartOfIdentity(terms->unconverted(slot.value)))
    return false;
  if (value.is(Op::Subtract) && terms->constantValue(value.left) == 0)
    return true;
  const Expr *expr = &(*program)[id];
  while (expr->op == Op::Convert)
    expr = &(*program)[expr->left];
  return value.kind == Term::Symbol && expr->op == Op::Load &&
         (*program)[expr->cell()].isTemporary &&
         value.origin().isNodeOf(context->function);
}

bool State::isOnWayToSubject(TermId address) const {
  return run->subject && address && terms->readsInitialMemory(run->subject) &&
         terms->readsFrom(run->subject, withoutOrdinals(*terms, address));
}

// Outside memory has too many shapes to remember them all. Where a slot is left
// out, what is read there gets a name of its own, and a run under that name.
// That run keeps the slot, and so finds what the name stands for.
bool State::isWorthKeepingOutside(const Slot &slot) {
  if (analysis().alphabet.isThorough() ||
      analysis().alphabet.isConstrained(slot.cell) || carries(slot.value) ||
      isOnWayToSubject(slot.address))
    return true;
  if (!slot.address)
    return false;
  // The old contents are still in use, and must not be mistaken for the new.
  bool isMentioned = false;
  for (const Slot &other : tuple.memory.all())
    isMentioned |=
        terms->readsFrom(other.address, slot.address) && carries(other.value);
  if (isMentioned || (isNumber((*terms)[slot.value].type) &&
                      terms->readsFrom(slot.value, slot.address) &&
                      terms->isStable(slot.address)))
    return true;
  // What a new block holds is no older than the block.
  if ((*terms)[terms->address(slot.address).base].isPrivate())
    return true;
  if (!run->subject)
    return false;
  const TermId base = terms->address(terms->unconverted(slot.value)).stem;
  if (!terms->constantValue(base))
    return terms->contains(run->subject, withoutOrdinals(*terms, base));
  // A number may be a descriptor, or the index of the subject in an array.
  return !(*terms)[base].type.isPointer && terms->isStable(slot.address) &&
         terms->isStable(run->subject) &&
         !terms->readsInitialMemory(run->subject);
}

void State::forgetBystanders() {
  const Alphabet &alphabet = analysis().alphabet;
  llvm::SmallVector<Slot> dropped;
  for (const Slot &slot : tuple.memory.all())
    if ((*program)[slot.cell].inMemory && !alphabet.isConstrained(slot.cell) &&
        !carries(slot.value) && !isOnWayToSubject(slot.address) &&
        !isPartOfIdentity(slot.value) &&
        (*terms)[slot.value].kind != Term::Foreign &&
        (isExposed(slot.address) || terms->address(slot.address).hasIndex() ||
         (*terms)[terms->address(slot.value).base].isPrivate() ||
         terms->constantValue(slot.value)))
      dropped.push_back(slot);
  for (const Slot &slot : dropped)
    escape(slot.value);
  tuple.memory.erase(
      [&](const Slot &slot) { return llvm::is_contained(dropped, slot); });
  tuple.seesInitialValues &= dropped.empty();
}

void State::forgetConstraints() {
  const Alphabet &alphabet = analysis().alphabet;
  tuple.memory.erase([&](const Slot &slot) {
    return !alphabet.isIdentity(slot.cell) && !matters(slot.value);
  });
  tuple.facts.forget(
      [&](const Fact &fact) { return !isPartOfIdentity(fact.term); });
  tuple.seesInitialValues = false;
}

bool State::widen(llvm::function_ref<bool(CellId)> changes) {
  const unsigned unrolling = analysis().alphabet.constraints().unrolling;
  bool widened = false;
  for (const Memory known = tuple.memory; Slot slot : known.all()) {
    if (slot.history <= unrolling || !changes(slot.cell) ||
        isPartOfIdentity(slot.value))
      continue;
    const Origin origin = Origin::ofWidening(slot.cell);
    const TermId base = terms->address(slot.value).base;
    if ((*terms)[base].isStorage() || (base != slot.value && matters(base)))
      slot.value = terms->binary(
          Op::Add, base, fresh(Term::Symbol, ScalarType::offset(), origin));
    else if (!matters(slot.value))
      slot.value = fresh(Term::Symbol, (*terms)[slot.value].type, origin);
    slot.history = unrolling;
    tuple.memory.put(slot);
    widened = true;
  }
  return widened;
}

} // namespace pathverify
