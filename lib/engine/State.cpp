#include "engine/State.h"

#include "constraints/Arithmetic.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Deeper values are forgotten, so that there are finitely many.
constexpr unsigned MaxTrackedDepth = 12;

TermId withoutOrdinals(Terms &terms, TermId identity) {
  return terms.substitute(identity, [&](TermId id) {
    return terms.leaf(terms[id].kind, terms[id].value, terms[id].type);
  });
}

State::State(Run &run, const Context &context, NodeId node, const Tuple &before,
             VisitId visit)
    : Evaluator(run.analysis.program, run.analysis.terms), run(&run),
      context(&context), node(node), tuple(before), move{.from = visit},
      before(&before) {}

void State::report(Finding finding) {
  finding.function = context->function;
  finding.node = node;
  finding.move = move;
  if (tuple.doubt != Doubt::None)
    finding.doubt = tuple.doubt;
  if (analysis().alphabet.constraints().keepsArguments) {
    finding.arguments = tuple.facts;
    finding.arguments.forget([&](const Fact &fact) {
      return !terms->isStable(fact.term) ||
             terms->readsInitialMemory(fact.term);
    });
  }
  run->report(std::move(finding));
}

void State::giveUp(std::string why, const Object &object) {
  run->gaveUpPath = true;
  if (run->strategy.kind != Strategy::Testing)
    report({.object = object, .text = std::move(why)});
}

Object *State::created() {
  auto *found = llvm::find_if(tuple.objects, [&](const Object &object) {
    return follows(object) && object.kind == Object::Created;
  });
  return found == tuple.objects.end() ? nullptr : found;
}

TermId State::fresh(Term::Kind kind, ScalarType type, Origin origin) {
  for (uint32_t ordinal = 0;; ++ordinal) {
    const TermId leaf = terms->leaf(kind, origin.code, type, ordinal);
    bool isUsed = llvm::is_contained(freshLeaves, leaf) ||
                  llvm::is_contained(context->pinned, leaf);
    for (const Tuple *user : {before, static_cast<const Tuple *>(&tuple)})
      user->forEachTerm([&](TermId term) {
        isUsed |= llvm::is_contained(terms->leaves(term), leaf);
      });
    if (!isUsed) {
      freshLeaves.push_back(leaf);
      return leaf;
    }
  }
}

TermId State::localAddress(CellId variable) {
  return terms->leaf(Term::Local, variable.index, ScalarType::pointer(),
                     (*program)[variable].inMemory ? context->activation : 0);
}

void State::noteTraits(TermId object, uint32_t traits) {
  uint32_t &known = analysis().traits[withoutOrdinals(*terms, object)];
  run->isOutdated |= (known | traits) != known;
  known |= traits;
}

void State::demand(ExprId expr) {
  run->isOutdated |= analysis().alphabet.addIdentitiesOf(expr);
}

TermId State::valueOf(ExprId expr) {
  missedValue = false;
  const TermId value = evaluate(expr);
  if (missedValue)
    demand(expr);
  return value;
}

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

TermId State::load(TermId address, CellId cell, ScalarType type) {
  const Alphabet &alphabet = analysis().alphabet;
  const Slot *exact = address ? tuple.memory.find(address) : nullptr;
  if (exact && bytesOf((*terms)[exact->value].type) >= bytesOf(type)) {
    historyRead = std::max(historyRead, exact->history);
    return exact->value;
  }
  if (!(*program)[cell].inMemory)
    return {};

  bool isPartlyWritten = false;
  for (const Slot &slot : tuple.memory.all()) {
    const Overlap how =
        overlap(*program, *terms, slot, {address, bytesOf(type), cell});
    isPartlyWritten |= how == Overlap::Certain;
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
  if (!address || !alphabet.tracks(cell))
    return {};
  if (isPartlyWritten)
    return unknown(type);
  if (tuple.seesInitialValues)
    if (const TermId value = staticValue(address, type))
      return value;
  const bool isPrivate = (*terms)[terms->address(address).base].isPrivate();
  if (alphabet.isIdentity(cell) && !isPrivate &&
      terms->depth(address) < MaxTrackedDepth) {
    readInitialValue = true;
    return terms->initial(address, type);
  }
  const TermId value = fresh(Term::Symbol, type, Origin::ofCell(cell));
  put({address, value, cell});
  return value;
}

void State::assumeUsable(TermId address) {
  const TermId base = terms->address(address).base;
  if (Facts facts = tuple.facts;
      facts.assume(*terms, terms->isZero(base), false))
    tuple.facts = std::move(facts);
}

void State::blur(TermId value) {
  for (Object &object : tuple.objects)
    object.blurred |=
        follows(object) && (object.kind == Object::Created ||
                            object.identity == terms->unconverted(value));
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

// Statuses and descriptors share variables. Naming each status by the call that
// gave it would only multiply the tuples.
bool State::isNameless(ExprId id, const Slot &slot) {
  const Alphabet &alphabet = analysis().alphabet;
  const Term &value = (*terms)[terms->unconverted(slot.value)];
  if (!isNumber(value.type) || alphabet.isConstrained(slot.cell) ||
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

Slot State::slotFor(ExprId expr, CellId cell) {
  historyRead = 0;
  Slot slot{.value = valueOf(expr), .cell = cell};
  const Alphabet &alphabet = analysis().alphabet;
  if (!slot.value) {
    if (!alphabet.tracks(cell))
      return slot;
    if (alphabet.isIdentity(cell))
      demand(expr);
    // A copy of a variable without a slot stays what that is: no object.
    const bool isNoObject = alphabet.isIdentity(cell) &&
                            !alphabet.isConstrained(cell) &&
                            isCopy(*program, expr);
    slot.value =
        fresh(isNoObject ? Term::Foreign : Term::Symbol, (*program)[expr].type);
    return slot;
  }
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
  } else if (value.isLeaf() && !value.origin().isWidening()) {
    history = 0;
  }
  slot.history =
      std::min<uint64_t>(history, alphabet.constraints().unrolling + 1);
  return slot;
}

void State::assign(const Assign &assign) {
  Slot slot = slotFor(assign.value, assign.cell);
  slot.address = valueOf(assign.address);
  if (!slot.address &&
      (analysis().alphabet.isIdentity(assign.cell) || carries(slot.value)))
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

bool State::isOnWayToSubject(TermId address) const {
  return run->subject && address && terms->readsInitialMemory(run->subject) &&
         terms->readsFrom(run->subject, withoutOrdinals(*terms, address));
}

// Outside memory has too many shapes to remember them all. Where a slot is left
// out, what is read there gets a name of its own, and a run under that name.
// That run keeps the slot, and so finds what the name stands for.
bool State::isWorthKeepingOutside(const Slot &slot) {
  if (analysis().alphabet.isConstrained(slot.cell) || carries(slot.value) ||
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
  const bool wasInitial = tuple.seesInitialValues;
  if (const Slot *old =
          slot.address ? tuple.memory.find(slot.address) : nullptr)
    isKept |= slot.value && alphabet.tracks(old->cell);
  clobber([&](const Slot &old) {
    switch (overlap(*program, *terms, old, access)) {
    case Overlap::Certain:
      return Hit::Surely;
    case Overlap::ByIndex:
      if (!isExposed(old.address) && carries(old.value))
        report({.text = "an element of an array of objects is overwritten, and "
                        "it is not known which",
                .doubt = Doubt::Blurred});
      return Hit::Maybe;
    case Overlap::ByPointer:
      return mayHitExposed && isExposed(old.address) ? Hit::Maybe : Hit::No;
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
  if (slot.address && carries(slot.value))
    assumeUsable(slot.address);
  if (slot.address)
    put(slot);
  else if (Object *object = created())
    object->escaped |= terms->unconverted(slot.value) == object->identity;
}

void State::clobber(llvm::function_ref<Hit(const Slot &)> hit) {
  const Alphabet &alphabet = analysis().alphabet;
  for (Slot slot : tuple.memory.all().vec()) {
    const Hit how = (*program)[slot.cell].inMemory ? hit(slot) : Hit::No;
    if (how == Hit::No ||
        (how == Hit::Maybe && alphabet.constraints().optimistic))
      continue;
    const bool isIdentity = alphabet.isIdentity(slot.cell);
    if (how == Hit::Maybe &&
        (matters(slot.value) ||
         (isIdentity && !terms->constantValue(slot.value)))) {
      run->assumedStablePath = true;
      continue;
    }
    const Term &base = (*terms)[terms->address(slot.address).base];
    tuple.seesInitialValues &= base.kind != Term::Global;
    // Without a slot, an outside identity would read as its initial value.
    if (isIdentity && !base.isPrivate() && isOnWayToSubject(slot.address))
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
    if (how == Overlap::Certain)
      return write.bytes != 0 && !write.isPartial ? Hit::Surely : Hit::Maybe;
    const bool mayHit =
        how == Overlap::ByIndex ||
        (how == Overlap::ByPointer && mayHitExposed && isExposed(slot.address));
    return mayHit ? Hit::Maybe : Hit::No;
  });
  for (Slot slot : copies) {
    const int64_t distance =
        terms->address(slot.address).offset - terms->address(source).offset;
    slot.address = address ? terms->advance(address, distance) : address;
    store(slot);
  }
}

bool State::assume(TermId condition, bool holds) {
  if (const auto value = terms->constantValue(condition))
    return (*value != 0) == holds;
  return tuple.facts.assume(*terms, condition, holds) &&
         (run->strategy.kind != Strategy::Summaries ||
          Arithmetic(*terms, tuple.facts, tuple.relations)
              .known.isSatisfiable());
}

bool State::pass(const Assume &test) {
  const TermId condition = valueOf(test.condition);
  if (!condition)
    return true;
  const VariableConstraints &constraints = analysis().alphabet.constraints();
  // A change to the way to an object is not always noted, unless a constraint
  // asks for that.
  if (readInitialValue && terms->constantValue(condition) &&
      !constraints.tests.contains(test.condition))
    return true;
  if (constraints.solvedTests.contains(test.condition) &&
      !analysis().solver.allows(tuple.facts, condition, test.holds))
    return false;
  const Object *object = created();
  const bool testsObject =
      object && llvm::is_contained(terms->leaves(condition), object->identity);
  // Code that looks at the output of a failed call knows what to expect there.
  if (testsObject && object->isUnwritten)
    return false;
  const Term &term = (*terms)[condition];
  const auto isInSubject = [&](TermId side) {
    return !terms->constantValue(side) &&
           terms->contains(run->subject, withoutOrdinals(*terms, side));
  };
  // It may give the subject another name.
  const bool equatesSubject =
      test.holds && run->subject && term.is(Op::Equal) &&
      !((*terms)[term.left].type.isPointer &&
        terms->constantValue(term.right)) &&
      (isInSubject(term.left) || isInSubject(term.right));
  if (testsObject || equatesSubject ||
      constraints.tests.contains(test.condition))
    return assume(condition, test.holds);
  return tuple.facts.allows(*terms, condition, test.holds);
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
  for (Slot slot : tuple.memory.all().vec()) {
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
