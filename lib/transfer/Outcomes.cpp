#include "transfer/Outcomes.h"

#include "transfer/Objects.h"

namespace pathverify {

TermId resultOf(Transfer &at) {
  const CellId result = at.run->program.body(at.frame->function).result;
  const Slot *slot = result && !at.frame->caller && at.current().as<Exit>()
                         ? at.tuple.variables.find(at.addressOf(result))
                         : nullptr;
  return slot ? slot->value : TermId();
}

namespace {

class OutcomeReporter {
public:
  OutcomeReporter(Transfer &at, const Object &object)
      : at(at), run(*at.run), terms(run.terms), object(object),
        identity(object.identity), base(terms.address(identity).base),
        result(resultOf(at)) {
    parting.declared = run.declaredOf(identity);
    parting.isAbrupt = at.tuple.isAbrupt;
    parting.endsThread =
        at.tuple.isAbrupt && at.tuple.exception.kind == Exception::ThreadEnd;
    parting.handsBack = handsBack();
  }

  void reportGiven(bool onlyIfDropped) {
    parting.holder = run.cells.lookup(identity);
    parting.isDropped = isDropped();
    if (onlyIfDropped && !parting.isDropped)
      return;
    for (const Case &each : possibleCases(at, object))
      if (each.effect.hasMoved || !isNoObjectOfItsOwn(each.guard))
        report(each);
  }

  void reportOwn() {
    for (const Slot &slot : at.tuple.memory.all())
      if (const CellId cell = holderOf(slot);
          cell && !parting.holder && leadsToIt(slot.value)) {
        parting.holder = cell;
        parting.isDropped =
            run.program[cell].kind == Cell::Global && mayHaveHeldAnother(slot);
      }
    const bool isReturned = result && identityOf(terms, result) == identity;
    for (const Case &each : possibleCases(at, object))
      if (isUnfinished(at, object, each.effect)
              ? parting.holder && !each.effect.isKept
              : isReturned && each.effect.hasMoved)
        report(each);
  }

private:
  CellId holderOf(const Slot &slot) const {
    if (!slot.isWritten || !slot.cell)
      return {};
    if (run.program[slot.cell].kind == Cell::Field)
      return slot.cell;
    const Term &block = terms[terms.address(slot.address).base];
    return block.kind == Term::Global ? block.cell() : CellId();
  }

  bool mayHaveHeldAnother(const Slot &slot) {
    const ScalarType type = terms[slot.value].type;
    return at.tuple.facts.valuesOf(terms, terms.initial(slot.address, type))
               .max() > 0;
  }

  /// Whether the object is `value`, lies in it or is read by way of it.
  bool leadsToIt(TermId value) {
    value = terms.address(identityOf(terms, value)).base;
    return !terms.constantValue(value) && terms[value].kind != Term::Function &&
           terms.contains(identity, value);
  }

  bool handsBack() {
    return (result &&
            (terms[result].type.isPointer ||
             identityOf(terms, result) == identity) &&
            leadsToIt(result)) ||
           llvm::any_of(at.tuple.memory.all(), [&](const Slot &slot) {
             const TermId owner = terms.address(slot.address).base;
             return slot.isWritten && terms[owner].kind == Term::Input &&
                    (identityOf(terms, slot.value) == identity
                         ? slot.address != placeOf(terms, identity)
                         : slot.address == owner &&
                               terms[slot.value].type.isPointer &&
                               run.program[slot.cell].kind == Cell::Pointee &&
                               leadsToIt(slot.value));
           });
  }

  /// Whether the field or global that held the handle is overwritten or freed,
  /// and nothing else has it.
  bool isDropped() {
    if (!run.analysis.hasHandles || run.analysis.property.perThread ||
        !parting.holder || parting.handsBack ||
        run.program[parting.holder].kind == Cell::Pointee)
      return false;
    const TermId place = placeOf(terms, identity);
    const TermId block = terms.address(place).base;
    const bool isFreed = (at.tuple.waysOf(block) & Share::Freed) != 0;
    const Slot *own = at.tuple.memory.find(place);
    // Unless it was used first, a new handle may be the first that it gets.
    if (!isFreed &&
        (!own || !own->isWritten ||
         (!terms.constantValue(own->value) && !at.tuple.find(identity))))
      return false;
    return ((at.tuple.waysOf(identity) | at.tuple.waysOf(block) |
             at.tuple.waysOf(rootOf(terms, identity))) &
            (Share::Handed | Share::Kept)) == 0 &&
           llvm::none_of(at.tuple.memory.all(), [&](const Slot &slot) {
             return slot.isWritten && !(isFreed && &slot == own) &&
                    (llvm::is_contained(namesOf(terms, slot.value).all,
                                        identity) ||
                     identityOf(terms, slot.value) == identity);
           });
  }

  /// Whether a test has shown the value to be null, no valid number, or one
  /// that has another name, as the standard streams have.
  bool isNoObjectOfItsOwn(const Facts &guard) {
    if (identity != base || terms.constantValue(identity) ||
        terms[identity].isStorage())
      return false;
    return guard.valuesOf(terms, identity).max() <
               (terms[identity].type.isPointer ? 1 : StandardNumbers) ||
           llvm::any_of(
               guard.all(),
               [&](const Fact &fact) {
                 const Term &test = terms[fact.term];
                 return test.is(Op::Equal) && !fact.values.contains(0) &&
                        (identityOf(terms, test.left) == identity ||
                         identityOf(terms, test.right) == identity);
               });
  }

  uint64_t marksOf(const Facts &guard) {
    uint64_t marks = 0;
    for (const Slot &slot : at.tuple.memory.all())
      if (slot.isWritten && terms.isLasting(slot.address))
        if (const auto value = guard.valuesOf(terms, slot.value).single())
          marks +=
              mixHash(terms.shape(slot.address), static_cast<uint64_t>(*value));
    return marks;
  }

  void report(const Case &each) {
    if (each.effect.isTaken || each.effect.isAbsent)
      return;
    Parting own = parting;
    own.marks = marksOf(each.guard);
    if (result)
      own.result = each.guard.valuesOf(terms, result);
    else if (!run.program.body(run.root.function).result || own.isAbrupt)
      own.result = ValueSet::only(0);
    at.report({.kind = Finding::Outcome,
               .object = identity,
               .variant = object.variant,
               .effect = each.effect,
               .guard = each.guard,
               .parting = std::make_shared<Parting>(std::move(own))});
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  const Object &object;
  TermId identity, base, result;
  Parting parting;
};

} // namespace

void reportOutcomes(Transfer &at, const Object &object, bool onlyIfDropped) {
  OutcomeReporter(at, object).reportGiven(onlyIfDropped);
}

void reportOwnOutcomes(Transfer &at, const Object &object) {
  OutcomeReporter(at, object).reportOwn();
}

} // namespace pathverify
