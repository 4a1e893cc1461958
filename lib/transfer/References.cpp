#include "transfer/References.h"

#include "constraints/Arithmetic.h"
#include "constraints/Values.h"
#include "rules/Counted.h"
#include "transfer/Objects.h"
#include "transfer/Outcomes.h"
#include "transfer/Sharing.h"

namespace pathverify {

static bool isReference(const Symbols &symbols) {
  return symbols.symbol.index != counted::Floor;
}

bool holdsReferences(const Effect &effect) {
  return !effect.isNeutral() && llvm::any_of(effect.pushed, isReference);
}

namespace {

class Counter {
public:
  Counter(Transfer &at, const Object &object, bool isExit)
      : at(at), run(*at.run), terms(run.terms), object(object),
        identity(object.identity), isExit(isExit) {}

  void count() {
    for (const Case &each : possibleCases(at, object))
      if (isMeant(each.effect) && (each.effect.hasMoved || mayExist(each)))
        judge(each);
  }

private:
  /// What a function is given has one reference, which is its caller's.
  bool isMeant(const Effect &effect) const {
    if (effect.isAbsent)
      return false;
    return effect.isKnown || effect.isUntouched() ||
           (effect.from == counted::Owned && !effect.isGrounded &&
            (effect.popped.empty() ||
             (effect.popped.size() == 1 &&
              effect.popped.front().symbol.index == counted::Last &&
              terms.constantValue(effect.popped.front().count) == 1)));
  }

  /// Positive if `value` is surely the object, and negative if it may be.
  int isIt(TermId value, const Facts &guard) const {
    value = terms.unconverted(value);
    if (value == identity)
      return 1;
    if (identityOf(terms, value) == identity)
      return !terms.is(value, Form::Same) ||
                     !guard.allows(terms, terms.isZero(value), true) ||
                     terms[identity].kind == Term::Handle
                 ? 1
                 : -1;
    if (!llvm::is_contained(namesOf(terms, value).all, identity))
      return 0;
    const TermId same = terms.make(Form::Is, identityOf(terms, value), identity,
                                   ScalarType::boolean());
    return !guard.allows(terms, same, true)   ? 0
           : guard.allows(terms, same, false) ? -1
                                              : 1;
  }

  /// A variable; an argument of a root that has no contract; or an output of a
  /// function that the rules know, and that makes no reference.
  bool isLent() const {
    const Term &term = terms[identity];
    if (term.kind != Term::Symbol || term.loss != Loss::None)
      return term.kind == Term::Global ||
             (term.kind == Term::Input && run.givesResult);
    Program &program = run.program;
    const Body &body = program.body(term.origin().function);
    const Call *maker = run.makerOf(identity);
    const auto mayWritePointer = [&](const Argument &argument) {
      return argument.writable && !argument.isRecord &&
             argument.pointeeBytes == terms.bytesOf(term.type);
    };
    return !(maker && maker->result && program[maker->result].type.isPointer &&
             !maker->isMacro) &&
           llvm::all_of(body.nodes, [&](const Node &node) {
             const auto *call = node.as<Call>();
             return !call || llvm::none_of(call->arguments, mayWritePointer) ||
                    (call->callee && call->callbacks.empty() &&
                     program[call->callee].isNamedBy(run.analysis.propertyId));
           });
  }

  bool isFreed(TermId address) const {
    return (at.tuple.waysOf(terms.address(address).base) & Share::Freed) != 0;
  }

  /// How many more places hold it than on entry; none if that is not known.
  std::optional<int> storesOf(const Facts &guard, Parting &parting) const {
    int stores = 0;
    bool isKnown = true;
    const TermId home =
        terms[identity].kind == Term::Initial ? terms[identity].left : TermId();
    bool isAtHome = home && !isFreed(home);
    for (const Slot &slot : at.tuple.memory.all()) {
      if (!slot.isWritten || isFreed(slot.address))
        continue;
      const int holds = isIt(slot.value, guard);
      isKnown &=
          holds >= 0 && (holds == 0 || !terms.hasSomewhere(slot.address));
      if (slot.address == home)
        isAtHome &= holds != 0;
      else if (holds != 0)
        parting.store = ++stores == 1 ? slot.cell : CellId();
    }
    parting.isStored = stores > 0;
    parting.isDropped = home && !isAtHome;
    parting.holder = home ? run.cells.lookup(identity) : CellId();
    return isKnown ? std::optional(stores) : std::nullopt;
  }

  TermId gainOf(const Effect &effect) const {
    TermId gain = terms.constant(0, Symbols::CountType);
    for (const Symbols &symbols :
         llvm::make_filter_range(effect.pushed, isReference))
      gain = terms.binary(Op::Add, gain, symbols.count);
    for (const Symbols &symbols :
         llvm::make_filter_range(effect.popped, isReference))
      gain = terms.binary(Op::Subtract, gain, symbols.count);
    return gain;
  }

  void judge(const Case &each) {
    const Effect &effect = each.effect;
    Parting parting{.declared = run.declaredOf(identity),
                    .isAbrupt = at.tuple.isAbrupt,
                    .isLent = isLent(),
                    .isRetained = run.retained.contains(identity)};
    std::optional<int> stores = isExit ? storesOf(each.guard, parting) : 0;
    const TermId result = isExit ? resultOf(at) : TermId();
    const int returns = result ? isIt(result, each.guard) : 0;
    parting.isReturned = returns != 0;
    const TermId gain = gainOf(effect);
    // A value that is only passed around needs no reference.
    if (stores && terms.constantValue(gain) == 0 && !effect.isKnown &&
        !parting.isStored && effect.to != counted::Dead &&
        (!(effect.hasMoved || parting.isDropped || parting.isReturned) ||
         !isExit))
      return;
    if (!stores || returns < 0 || effect.isKept) {
      if (terms.constantValue(gain) != 0 || effect.to == counted::Dead ||
          !stores)
        doubt(each, "{} is kept where its references are not counted");
      return;
    }
    parting.isAbandoned = parting.isDropped && !parting.isStored &&
                          !parting.isReturned &&
                          terms.constantValue(gain) == 0 && mayExist(each);
    if (returns > 0 && !run.givesResult && mayExist(each))
      noteResult(each, terms.constantValue(gain).value_or(0) +
                               (parting.isDropped ? 1 : 0) >
                           *stores);
    // A place that is overwritten leaves its reference to the function.
    const int expected =
        *stores - (parting.isDropped && terms.constantValue(gain) != 0 ? 1 : 0);
    const bool mayReturnOne = returns > 0 && !run.givesResult;
    const TermId surplus = terms.binary(
        Op::Subtract, gain, terms.constant(expected, Symbols::CountType));
    const TermId most =
        terms.constant(mayReturnOne ? 1 : 0, Symbols::CountType);
    const TermId least = terms.constant(
        parting.isDropped && *stores > 0 ? -1 : 0, Symbols::CountType);
    const TermId tooMany = terms.binary(Op::Less, most, surplus);
    const TermId tooFew = terms.binary(Op::Less, surplus, least);
    report(each, parting, 1, tooMany);
    report(each, parting, -1, tooFew);
    report(each, parting, 0,
           terms.negate(terms.binary(Op::Or, tooMany, tooFew)));
  }

  /// Whether a test has shown a new reference to be one to a known object.
  bool hasOtherName(const Facts &guard) const {
    return terms[identity].kind == Term::Handle &&
           llvm::any_of(guard.all(), [&](const Fact &fact) {
             const Term &test = terms[fact.term];
             return test.is(Op::Equal) && !fact.values.contains(0) &&
                    !terms.constantValue(test.right) &&
                    (identityOf(terms, test.left) == identity ||
                     identityOf(terms, test.right) == identity);
           });
  }

  bool mayExist(const Case &each) const {
    return each.guard.allows(terms, terms.isZero(identity), false);
  }

  /// No caller that is out of sight could tell the two kinds of result apart.
  void noteResult(const Case &each, bool isNew) {
    (isNew ? run.returnsNew : run.returnsBorrowed) = true;
    if (run.returnsNew && run.returnsBorrowed)
      doubt(each, "the result is a new reference on some paths, and a borrowed "
                  "one on others");
  }

  void doubt(const Case &each, const char *why) {
    at.report({.object = identity,
               .variant = object.variant,
               .effect = each.effect,
               .guard = each.guard,
               .text = why,
               .isForRoots = isExit});
  }

  void report(Case each, Parting parting, int8_t surplus, TermId condition) {
    if (const auto value = terms.constantValue(condition);
        value ? *value == 0
              : !each.guard.assume(terms, condition, true) ||
                    !Arithmetic(terms, each.guard, at.tuple.relations)
                         .known.isSatisfiable())
      return;
    if (surplus != 0 && hasOtherName(each.guard))
      return doubt(
          each,
          "{} equals another pointer, by which its reference may be passed on");
    parting.surplus = surplus;
    if (isExit)
      at.report({.kind = Finding::Outcome,
                 .object = identity,
                 .variant = object.variant,
                 .effect = each.effect,
                 .guard = each.guard,
                 .parting = std::make_shared<Parting>(std::move(parting))});
    else if (surplus > 0 || (surplus < 0 && parting.isLent)) {
      each.effect.isKnown = true;
      at.report({.kind = surplus > 0 ? Finding::Lost : Finding::Taken,
                 .object = identity,
                 .variant = object.variant,
                 .effect = each.effect,
                 .guard = each.guard});
    } else if (surplus < 0)
      doubt(
          each,
          "{} is looked up and released, and it is not known what has held it");
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  const Object &object;
  TermId identity;
  bool isExit;
};

} // namespace

void noteRetaining(Transfer &at, EventId event, TermId object) {
  Run &run = *at.run;
  if (!run.analysis.property.isCounted)
    return;
  if (const auto *edge = run.analysis.automaton(0).pushdown->edgeFor(
          counted::Owned, {}, event);
      edge && edge->pushed == StackSymbol(counted::More))
    run.retained.insert(identityOf(run.terms, object));
}

void countReferences(Transfer &at, const Object &object, bool isExit) {
  Counter(at, object, isExit).count();
}

void countAllReferences(Transfer &at) {
  if (at.run->kind == Root::Main && at.run->analysis.property.unfinishedAtExit)
    return;
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all)
    countReferences(at, object, true);
  // What is copied from another place into that of an object is one too.
  Terms &terms = at.run->terms;
  for (const Object &object : at.tuple.objects)
    if (const Slot *home =
            terms[object.identity].kind == Term::Initial
                ? at.tuple.memory.find(terms[object.identity].left)
                : nullptr;
        home && terms[identityOf(terms, home->value)].kind == Term::Initial)
      if (const TermId given = at.run->asGiven(identityOf(terms, home->value)))
        at.run->subjectOf(given);
  for (const TermId identity :
       llvm::to_vector(llvm::make_first_range(at.run->subjects)))
    if (!at.tuple.find(identity))
      countReferences(at, objectFor(at, identity), true);
}

} // namespace pathverify
