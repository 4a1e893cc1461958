// Reading and writing a tuple's memory.
#include "engine/State.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Deeper values are forgotten, so that there are finitely many.
constexpr unsigned MaxTrackedDepth = 12;

/// Such a cell may tell objects apart too, but is not taken to be stable.
bool State::isTestedNumber(CellId cell) const {
  return analysis().alphabet.isConstrained(cell) &&
         !(*program)[cell].type.isPointer;
}

TermId State::load(TermId address, CellId cell, ScalarType type) {
  const Alphabet &alphabet = analysis().alphabet;
  const Slot *exact = address ? tuple.memory.find(address) : nullptr;
  if (exact && bytesOf((*terms)[exact->value].type) >= bytesOf(type)) {
    historyRead = std::max(historyRead, exact->history);
    valueHistory = exact->history;
    return exact->value;
  }
  if (!(*program)[cell].inMemory)
    return {};

  bool isPartlyWritten = false;
  bool isPicked = false;
  llvm::SmallVector<TermId> picked;
  for (const Slot &slot : tuple.memory.all()) {
    const Overlap how =
        overlap(*program, *terms, slot, {address, bytesOf(type), cell});
    isPartlyWritten |= how == Overlap::Certain;
    if (how == Overlap::ByIndex) {
      isPicked |= alphabet.isThorough() && !terms->constantValue(slot.value) &&
                  (*terms)[terms->address(slot.value).base].isStorage();
      picked.push_back(slot.value);
    }
    if (how == Overlap::None || !carries(slot.value))
      continue;
    if (!address) {
      missedValue |= isExposed(slot.address);
    } else if (how == Overlap::ByPointer) {
      run->assumedDistinct |= isExposed(slot.address);
    } else {
      blur(slot.value);
    }
  }
  // What is read here may be any of them, and is followed no further.
  for (const TermId value : picked)
    if (!carries(value))
      escape(value);
  if (!address || !alphabet.tracks(cell))
    return {};
  const Term &base = (*terms)[terms->address(address).base];
  const bool isInTable = base.kind == Term::Global &&
                         (*program)[base.cell()].isConstant && type.isPointer;
  if (alphabet.isIdentity(cell) && (isPicked || isInTable))
    return fresh(Term::Symbol, type, Origin::ofPick());
  if (isPartlyWritten)
    return unknown(type);
  if (tuple.seesInitialValues)
    if (const TermId value = staticValue(address, type))
      return value;
  if (run->root.kind == Root::Main && alphabet.isThorough() &&
      alphabet.isIdentity(cell))
    if (const TermId value = staticValue(address, type);
        value && !terms->constantValue(value)) {
      run->assumedStablePath = true;
      return value;
    }
  if (alphabet.isIdentity(cell) && !base.isPrivate() &&
      (!isTestedNumber(cell) || isOnWayToSubject(address)) &&
      terms->depth(address) < MaxTrackedDepth) {
    readInitialValue = true;
    return terms->initial(address, type);
  }
  const TermId value = fresh(Term::Symbol, type, Origin::ofCell(cell));
  put({address, value, cell});
  return value;
}

void State::put(const Slot &slot) {
  Alphabet &alphabet = analysis().alphabet;
  const Term &base = (*terms)[terms->address(slot.address).base];
  if (base.kind == Term::Local && (*program)[base.cell()].inMemory)
    run->isOutdated |= alphabet.addHolder(base.cell());
  if (matters(slot.value))
    alphabet.addCarrier(slot.cell);
  tuple.memory.put(slot);
}

/// Whether `id` only passes on the value of a variable.
static bool isCopy(const Program &program, ExprId id) {
  const Expr &expr = program[id];
  if (expr.op == Op::Convert || expr.op == Op::WithTraits)
    return isCopy(program, expr.left);
  return expr.op == Op::Load && program[expr.left].op == Op::VariableAddress;
}

Slot State::slotFor(ExprId expr, CellId cell) {
  historyRead = valueHistory = 0;
  Slot slot{.value = valueOf(expr), .cell = cell};
  const Alphabet &alphabet = analysis().alphabet;
  if (guessedIndex && alphabet.isIdentity(cell))
    demand(expr);
  if (!slot.value) {
    if (!alphabet.tracks(cell))
      return slot;
    if (alphabet.isIdentity(cell))
      demand(expr);
    // A copy of a variable without a slot stays what that is: no object.
    const bool isNoObject = alphabet.isIdentity(cell) && isCopy(*program, expr);
    slot.value =
        fresh(isNoObject ? Term::Foreign : Term::Symbol, (*program)[expr].type);
    return slot;
  }
  // A tagged pointer is followed no further.
  if (const Term &tagged = (*terms)[terms->unconverted(slot.value)];
      (tagged.is(Op::Or) || tagged.is(Op::And) || tagged.is(Op::Xor)) &&
      (*terms)[terms->unconverted(tagged.left)].type.isPointer)
    lose(tagged.left);
  if (isNameless(expr, slot))
    slot.value =
        fresh(Term::Symbol, (*program)[expr].type, Origin::ofCell(cell));
  if (terms->depth(slot.value) > MaxTrackedDepth && !matters(slot.value))
    slot.value = unknown((*program)[expr].type);

  // The history counts how often the value was computed from earlier ones.
  const Term &value = (*terms)[slot.value];
  uint64_t history = historyRead + (isCopy(*program, expr) ? 0 : 1);
  if (value.kind == Term::Constant) {
    const int64_t number = ScalarType{value.type.bits, true}.wrap(value.value);
    history = std::min<uint64_t>(history, number < 0 ? -(number + 1) : number);
    if ((*program)[expr].op == Op::Constant)
      history = 0;
  } else if (value.isStorage() ||
             (value.isLeaf() && !value.origin().isWidening())) {
    history = 0;
  } else if ((*program)[expr].op == Op::Load &&
             (*terms)[terms->address(slot.value).base].isStorage()) {
    // An address that is only copied about does not wander.
    history = valueHistory;
  }
  slot.history =
      std::min<uint64_t>(history, alphabet.constraints().unrolling + 1);
  return slot;
}

void State::assign(const Assign &assign) {
  Slot slot = slotFor(assign.value, assign.cell);
  slot.address = valueOf(assign.address);
  if ((!slot.address || guessedIndex) &&
      (analysis().alphabet.isIdentity(assign.cell) || carries(slot.value)))
    demand(assign.address);
  // It may point to the global that holds the followed object.
  if (!slot.address && llvm::any_of(tuple.memory.all(), [&](const Slot &other) {
        return (*program)[other.cell].kind == Cell::Global &&
               mayShareStorage(*program, assign.cell, other.cell) &&
               (other.value == run->subject || carries(other.value));
      }))
    demand(assign.address);
  if (!slot.value && (*program)[assign.cell].inMemory && slot.address)
    if (const Slot *old = tuple.memory.find(slot.address);
        old && analysis().alphabet.isIdentity(old->cell))
      run->isOutdated |= analysis().alphabet.addIdentity(assign.cell);
  store(slot);
}

void State::storeInRegister(Slot slot, bool isKept) {
  // Objects that are judged on other paths, and the values that stand for no
  // object, would only multiply the tuples.
  if (isKept && !analysis().alphabet.isConstrained(slot.cell)) {
    const Term &value = (*terms)[terms->unconverted(slot.value)];
    if (value.kind == Term::Foreign)
      analysis().handleVariables.insert(slot.cell);
    const bool isNoObject = value.kind == Term::Constant &&
                            value.value < (value.type.isPointer ? 1 : 0);
    isKept = !(value.kind == Term::Foreign || isNoObject) ||
             !analysis().handleVariables.contains(slot.cell);
  }
  if (isKept)
    put(slot);
  else
    tuple.memory.erase(
        [&](const Slot &old) { return old.address == slot.address; });
}

/// Only outside memory is assumed to keep the way to an object.
void State::noteUncertainWrite(const Slot &old) {
  const bool isOwnArray =
      !isExposed(old.address) ||
      (run->root.kind != Root::Callable &&
       (*terms)[terms->address(old.address).base].isStorage());
  if (!isOwnArray || !(carries(old.value) || isPartOfIdentity(old.value)))
    return;
  report({.text = "an element of an array of objects is overwritten, and it "
                  "is not known which",
          .doubt = Doubt::Blurred});
  tuple.doubt = Doubt::Blurred;
}

void State::store(Slot slot, bool isNewObject) {
  const Cell &cell = (*program)[slot.cell];
  const Alphabet &alphabet = analysis().alphabet;
  bool isKept = slot.value && (isNewObject || alphabet.tracks(slot.cell) ||
                               matters(slot.value));
  if (!cell.inMemory) {
    storeInRegister(slot, isKept);
    return;
  }

  const Access access{
      slot.address, bytesOf(slot.value ? (*terms)[slot.value].type : cell.type),
      slot.cell};
  const bool mayHitExposed = !slot.address || isExposed(slot.address);
  const Term *base =
      slot.address ? &(*terms)[terms->address(slot.address).base] : nullptr;
  // Nobody notes where the address of a variable goes that is no holder.
  const bool mayBeAliased =
      mayHitExposed || (base->kind == Term::Local && !matters(slot.address));
  if (base && base->kind == Term::Global &&
      terms->address(slot.address).hasIndex())
    run->tablesWritten.insert(terms->address(slot.address).base);
  if (base && base->isPick() && created())
    report({.text =
                "an object's holder is picked from a table by an unknown index",
            .doubt = Doubt::Blurred});
  const bool wasInitial = tuple.seesInitialValues;
  if (const Slot *old =
          slot.address ? tuple.memory.find(slot.address) : nullptr)
    isKept |= slot.value && alphabet.tracks(old->cell);
  clobber([&](const Slot &old) {
    switch (overlap(*program, *terms, old, access)) {
    case Overlap::Certain:
      return Hit::Surely;
    case Overlap::ByIndex:
      noteUncertainWrite(old);
      return Hit::Maybe;
    case Overlap::ByPointer:
      return mayBeAliased && isExposed(old.address) ? Hit::Maybe : Hit::No;
    case Overlap::None:
      break;
    }
    return Hit::No;
  });
  const bool isFixedPlace =
      slot.address && !terms->address(slot.address).hasIndex() &&
      (*terms)[terms->address(slot.address).base].isStorage();
  tuple.seesInitialValues =
      wasInitial && isFixedPlace &&
      (isKept || !mayHitExposed || cell.kind != Cell::Pointee);
  if (!isKept)
    return;
  if (mayHitExposed) {
    escape(slot.value);
    if (!isWorthKeepingOutside(slot)) {
      tuple.seesInitialValues = false;
      return;
    }
  }
  if (slot.address && terms->address(slot.address).hasIndex() &&
      !carries(slot.value))
    escape(slot.value);
  if (slot.address && carries(slot.value))
    assumeUsable(slot.address);
  if (slot.address)
    put(slot);
  else if (Object *object = created())
    object->escaped |= terms->unconverted(slot.value) == object->identity;
}

void State::clobber(llvm::function_ref<Hit(const Slot &)> hit) {
  const Alphabet &alphabet = analysis().alphabet;
  for (const Memory known = tuple.memory; Slot slot : known.all()) {
    const Hit how = (*program)[slot.cell].inMemory ? hit(slot) : Hit::No;
    if (how == Hit::No ||
        (how == Hit::Maybe && alphabet.constraints().optimistic))
      continue;
    const bool isIdentity = alphabet.isIdentity(slot.cell);
    if (how == Hit::Maybe &&
        (matters(slot.value) ||
         (isIdentity && !terms->constantValue(slot.value) &&
          ((*terms)[slot.value].type.isPointer ||
           (*terms)[slot.value].kind == Term::Foreign ||
           isPartOfIdentity(slot.value))))) {
      run->assumedStablePath = true;
      continue;
    }
    const Term &base = (*terms)[terms->address(slot.address).base];
    tuple.seesInitialValues &= base.kind != Term::Global;
    // Without a slot, an outside identity would read as its initial value.
    if (isIdentity && !base.isPrivate() &&
        (alphabet.isThorough() || isOnWayToSubject(slot.address)))
      tuple.memory.put({slot.address,
                        fresh(Term::Symbol, (*terms)[slot.value].type,
                              Origin::ofCell(slot.cell)),
                        slot.cell});
    else
      tuple.memory.erase(
          [&](const Slot &old) { return old.address == slot.address; });
  }
}

void State::overwrite(const Overwrite &write) {
  const TermId address = valueOf(write.address);
  const TermId source = write.source ? valueOf(write.source) : TermId();
  std::vector<Slot> copies;
  // What may or may not be copied is followed no further.
  for (const Memory known = tuple.memory; const Slot &slot : known.all())
    if (source && !carries(slot.value) &&
        terms->address(slot.address).base == terms->address(source).base &&
        (write.isPartial ||
         terms->address(slot.address).stem != terms->address(source).stem))
      escape(slot.value);
  if (source && write.isPartial) {
    for (const Slot &slot : tuple.memory.all())
      if (terms->address(slot.address).base == terms->address(source).base &&
          carries(slot.value))
        blur(slot.value);
  } else if (source)
    for (const Slot &slot : tuple.memory.all())
      if (overlap(*program, *terms, slot, {source, write.bytes, {}}) ==
          Overlap::Certain)
        copies.push_back(slot);
  if (!address && llvm::any_of(copies, [&](const Slot &slot) {
        return carries(slot.value);
      }))
    demand(write.address);

  const bool mayHitExposed = !address || isExposed(address);
  tuple.seesInitialValues &= !mayHitExposed;
  clobber([&](const Slot &slot) {
    const Overlap how =
        overlap(*program, *terms, slot, {address, write.bytes, {}});
    if (how == Overlap::Certain && write.bytes != 0 && !write.isPartial)
      return Hit::Surely;
    if (how == Overlap::Certain || how == Overlap::ByIndex) {
      noteUncertainWrite(slot);
      return Hit::Maybe;
    }
    const bool mayHit =
        how == Overlap::ByPointer && mayHitExposed && isExposed(slot.address);
    return mayHit ? Hit::Maybe : Hit::No;
  });
  for (Slot slot : copies) {
    const int64_t distance =
        terms->address(slot.address).offset - terms->address(source).offset;
    slot.address = address ? terms->advance(address, distance) : address;
    store(slot);
  }
}

} // namespace pathverify
