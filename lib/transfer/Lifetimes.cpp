#include "transfer/Lifetimes.h"

#include "constraints/Arithmetic.h"
#include "constraints/TermSet.h"
#include "transfer/Accesses.h"
#include "transfer/Blocks.h"
#include "transfer/LibraryBlocks.h"
#include "transfer/LockGuesses.h"
#include "transfer/Nestings.h"
#include "transfer/Objects.h"
#include "transfer/Outcomes.h"
#include "transfer/Owners.h"
#include "transfer/References.h"
#include "transfer/Sharing.h"
#include "transfer/ThreadHooks.h"

namespace pathverify {

static bool mayStayUnfinished(const Transfer &at) {
  return at.run->kind == Root::Main && !at.frame->caller &&
         at.run->analysis.property.unfinishedAtExit && at.current().as<Exit>();
}

static bool isOwn(const Terms &terms, TermId identity) {
  const Term &base = terms[terms.address(identity).base];
  return base.isPrivate() || terms[identity].kind == Term::Handle;
}

/// Whether a test has shown a handle to be one of the first few numbers, by
/// which any code can name it. A test for 0 alone is mostly meant for a
/// failure.
static bool hasKnownNumber(Terms &terms, const Object &object,
                           const Case &each) {
  if (terms[object.identity].type.isPointer ||
      terms[object.identity].kind != Term::Handle)
    return false;
  const Wide most = each.guard.valuesOf(terms, object.identity).max();
  return most > 0 && most < StandardNumbers;
}

/// Reports the cases in which the object ends unfinished.
static void requireFinished(Transfer &at, Finding::Kind kind, Object object,
                            Doubt doubt = Doubt::None) {
  if (mayStayUnfinished(at) || at.run->analysis.property.isCounted)
    return;
  Stepper stepper(at, object);
  const Automaton &automaton = at.run->analysis.automaton(object.variant);
  for (Case &each : possibleCases(at, object)) {
    Effect &effect = each.effect;
    if (!isUnfinished(at, object, effect) ||
        (!effect.isKnown && effect.isNeutral()))
      continue;
    if (effect.doubt == Doubt::None)
      effect.doubt =
          hasKnownNumber(at.run->terms, object, each) ? Doubt::Reused : doubt;
    if (accepts(automaton, effect) == Acceptance::Undecided)
      at.giveUp("the property's machine does not halt within its budget");
    else if (!effect.isKept || kind != Finding::Lost)
      stepper.report(kind, each);
    else
      at.report({.guard = each.guard,
                 .text = "{} is left where an unknown pointer leads",
                 .name = at.run->spellings.lookup(object.identity)});
  }
}

static void endStorage(Transfer &at, llvm::function_ref<bool(TermId)> isEnded) {
  if (at.run->threads)
    return at.run->threads->endStorage(at, isEnded);
  const Terms &terms = at.run->terms;
  const auto liesInside = [&](TermId address) {
    return isEnded(terms.address(address).base);
  };
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all)
    if (liesInside(object.identity))
      requireFinished(at, Finding::Unfinished, object);
  Tuple &tuple = at.tuple;
  tuple.objects.erase(
      [&](const Object &object) { return liesInside(object.identity); });
  tuple.memory.erase(
      [&](const Slot &slot) { return liesInside(slot.address); });
  tuple.regions.erase(
      [&](const Region &region) { return liesInside(region.address); });
  tuple.shares.erase([&](const Share &one) { return isEnded(one.value); });
}

void endVariable(Transfer &at, CellId variable) {
  const TermId address = at.addressOf(variable);
  if (at.run->program[variable].inMemory)
    endStorage(at, [&](TermId base) { return base == address; });
  else
    at.tuple.variables.erase(
        [&](const Slot &slot) { return slot.address == address; });
}

void endBlock(Transfer &at, TermId pointer, bool isSure) {
  Terms &terms = at.run->terms;
  const Names names = namesOf(terms, pointer);
  isSure &= names.all.size() == 1 && !names.isOpen;
  const auto liesInside = [&](const Object &object) {
    return terms[object.identity].kind != Term::Handle &&
           !(at.run->analysis.dereference &&
             llvm::is_contained(names.all, object.identity)) &&
           llvm::is_contained(names.all, terms.address(object.identity).base) &&
           (terms[object.identity].kind != Term::Initial ||
            !at.run->analysis.hasHandles ||
            !llvm::is_contained(names.all, object.identity));
  };
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all)
    if (liesInside(object))
      requireFinished(at, Finding::Unfinished, object,
                      isSure ? Doubt::None : Doubt::Aliased);
  at.tuple.objects.erase([&](const Object &object) {
    return isSure && liesInside(object) && isOwn(terms, object.identity);
  });
}

void endFrame(Transfer &at) {
  const Terms &terms = at.run->terms;
  const CellId result = at.tuple.isAbrupt
                            ? CellId()
                            : at.run->program.body(at.frame->function).result;
  const auto isEnded = [&](TermId base) {
    const Term &term = terms[base];
    return term.kind == Term::Local && term.ordinal == at.frame->depth &&
           term.cell() != result;
  };
  at.tuple.variables.erase(
      [&](const Slot &slot) { return isEnded(slot.address); });
  endStorage(at, isEnded);
  // Other threads may still name what this one cannot.
  if (at.run->threads)
    return;
  collect(at);
  findLeaks(at);
}

static void reportUnfinished(Transfer &at, const Object &object,
                             llvm::StringRef why, bool isForRoots) {
  for (const Case &each : possibleCases(at, object))
    if (const Effect &effect = each.effect;
        !effect.isNeutral() && isUnfinished(at, object, effect) &&
        (effect.popped.empty() || !effect.pushed.empty()))
      at.report({.object = object.identity,
                 .variant = object.variant,
                 .effect = each.effect,
                 .guard = each.guard,
                 .text = why.str(),
                 .isForRoots = isForRoots});
}

/// No contract can say in which state an object is that no caller can name.
static void requireStart(Transfer &at, const Object &object) {
  const auto needsStack = [](const Case &each) {
    return !each.effect.popped.empty();
  };
  if (!at.isSearch() &&
      (llvm::any_of(object.cases, needsStack) ||
       isRefuted(object,
                 at.run->analysis.automaton(object.variant).entries.front())))
    at.report({.text = "{} is looked up, and is not seen to be in the state "
                       "that it needs",
               .name = at.run->spellings.lookup(object.identity)});
}

/// Judges an object that no later event can name.
static void retire(Transfer &at, const Object &object, bool isExposedBlock) {
  Terms &terms = at.run->terms;
  if (isOwnerKey(terms, object.identity))
    return;
  noteLostLock(at, object);
  at.run->notes.set(Notes::AssumesDistinct,
                    isExposedBlock && at.run->analysis.dereference);
  // Its owner can still find it.
  for (const Case &each : object.cases)
    at.tuple.hasFiledHandle |=
        each.effect.hasMoved && !each.effect.isAbsent &&
        mayOwnerReopen(at.run->analysis, object.variant, each.effect.to);
  if (at.run->analysis.property.isCounted)
    return countReferences(at, object, false);
  if (at.run->analysis.property.unfinishedAnywhere)
    return requireStart(at, object);
  if (isOwn(terms, object.identity))
    return requireFinished(at, Finding::Lost, object,
                           isExposedBlock &&
                                   !isFollowedBlock(*at.run, object.identity)
                               ? Doubt::Handed
                               : Doubt::None);
  rememberAlias(at, object);
  if (at.isSearch())
    reportOutcomes(at, object);
  else if (const CellId declared = at.run->declaredOf(object.identity).inner;
           declared && llvm::any_of(object.cases, [&](const Case &each) {
             return !each.effect.isNeutral() &&
                    isUnfinished(at, object, each.effect);
           }))
    Notes::add(at.run->notes.keptUnnamed, declared);
  if (at.run->analysis.property.perThread &&
      isRefuted(object,
                at.run->analysis.automaton(object.variant).entries.front()))
    at.report({.text = "nothing is seen to take {}, which is looked up and "
                       "has to be held",
               .name = at.run->spellings.lookup(object.identity),
               .declarations = declarationsOf(*at.run, object.identity)});
  if (!mayStayUnfinished(at))
    reportUnfinished(at, object,
                     "the identity of {} is lost while it is {state}", false);
}

namespace {

/// Finds the leaves that the rest of a path can still name.
class Collector {
public:
  explicit Collector(Transfer &at)
      : at(at), run(*at.run), terms(run.terms), tuple(at.tuple), alive(terms) {}

  void collect() {
    mark();
    forgetStorage();
    forgetObjects();
    tuple.shares.erase([&](const Share &one) { return !isAlive(one.value); });
    forgetFacts();
  }

private:
  void keep(TermId term) {
    for (const TermId leaf : terms.leaves(term))
      alive.insert(leaf);
  }

  bool isAlive(TermId term) const {
    return terms.isLasting(term) ||
           llvm::all_of(terms.leaves(term), [&](TermId leaf) {
             return alive.contains(leaf) || terms[leaf].kind < Term::Symbol ||
                    terms[leaf].kind == Term::Local;
           });
  }

  bool isGone(TermId leaf) const {
    return terms[leaf].kind == Term::Version ? !alive.contains(leaf)
                                             : !isAlive(leaf);
  }

  /// No later read finds a stale index that nothing holds any more.
  bool isAddressable(TermId address) const {
    return isAlive(address) &&
           (!terms.hasAlternatives(address) ||
            llvm::none_of(terms.leaves(address),
                          [&](TermId leaf) { return isGone(leaf); }));
  }

  /// `address` without the indices that are gone.
  TermId remainderOf(TermId address) {
    if (isAddressable(address))
      return address;
    const TermId rest = withoutIndices(
        terms, address, [&](TermId leaf) { return isGone(leaf); });
    return isAddressable(rest) ? rest : TermId();
  }

  /// Also where only an index is gone.
  bool isReachable(TermId address) const {
    return isAlive(address) || isAlive(rootOf(terms, address));
  }

  void mark() {
    for (const Slot &slot : tuple.variables.all())
      keep(slot.value);
    for (const Object &object : tuple.objects)
      for (const Case &each : object.cases)
        for (const Symbols &symbols : llvm::concat<const Symbols>(
                 each.effect.popped, each.effect.pushed))
          keep(symbols.count);
    for (size_t before = SIZE_MAX; before != alive.size();) {
      before = alive.size();
      bool isComplete = true;
      for (const Slot &slot : tuple.memory.all())
        if (isReachable(slot.address))
          keep(terms.isLasting(slot.address) || isAlive(slot.address)
                   ? slot.value
                   : ownPartOf(slot.value));
        else
          isComplete = false;
      for (const Region &region : tuple.regions)
        if (region.source && isReachable(region.address))
          keep(region.source);
      if (isComplete)
        break;
    }
  }

  /// An element that can no longer be told apart keeps only objects alive.
  TermId ownPartOf(TermId value) {
    for (const TermId leaf : terms.leaves(value))
      if (terms[leaf].kind == Term::Handle ||
          terms[leaf].kind == Term::Allocation ||
          (terms[leaf].kind == Term::Symbol && tuple.find(leaf)))
        alive.insert(leaf);
    return terms.truth(true);
  }

  /// What becomes of the contents of a block that is out of reach.
  uint8_t fateOf(TermId address) const {
    const TermId base = terms.address(address).base;
    if (!terms[base].isPrivate())
      return terms.is(base, Form::Among) || terms[base].kind == Term::Lost
                 ? Share::Exposed | Share::Handed
                 : Share::Exposed | Share::Kept;
    const uint8_t ways = tuple.waysOf(base);
    // A container's node may have been read through the library's own links.
    if ((ways & Share::Freed) != 0)
      return (ways & Share::Exposed) != 0 &&
                     run.program[at.frame->function].inSystemHeader
                 ? Share::Handed
                 : 0;
    return (ways & (Share::Exposed | Share::Handed | Share::Kept)) |
           ((ways & Share::Exposed) != 0 ? Share::Handed : 0);
  }

  void blur(const Slot &slot, TermId address) {
    Names names{.isOpen = true};
    for (const TermId name : namesOf(terms, slot.value).all)
      if (const TermId rest = remainderOf(name))
        names.add(terms, rest);
    names.loss = namesOf(terms, slot.value).loss;
    if (const Slot *other = tuple.memory.find(address)) {
      names.add(terms, other->value);
      // A loop comes to an end only if what covers both keeps its name.
      if (const TermId tag = tagOf(terms, other->value);
          tag && terms[tag].loss >= Loss::Index &&
          terms[tag].loss != Loss::Unset &&
          !tuple.facts.recorded(other->value) &&
          (terms[tag].kind == Term::Lost ||
           names.valueWith(terms, tag) == other->value)) {
        if (terms[tag].kind == Term::Lost)
          lose(at, slot.value);
        return keep(other->value);
      }
    }
    tuple.memory.put({address,
                      at.oneOf(names, terms[slot.value].type, Loss::Index),
                      slot.cell, true, slot.isStale});
    keep(tuple.memory.find(address)->value);
  }

  void forgetStorage() {
    llvm::SmallVector<Slot, 4> dead;
    for (const Slot &slot : tuple.memory.all())
      if (!isAddressable(slot.address))
        dead.push_back(slot);
    for (const Slot &slot : dead) {
      if (!slot.isWritten)
        continue;
      if (const TermId rest = remainderOf(slot.address)) {
        blur(slot, rest);
        continue;
      }
      share(at, {slot.value, fateOf(slot.address)});
      if (!terms[terms.address(slot.address).base].isPrivate() &&
          !at.isSearch())
        tuple.changed.insert(slot.cell);
    }
    if (!dead.empty())
      tuple.memory.erase(
          [&](const Slot &slot) { return !isAddressable(slot.address); });
    if (llvm::any_of(tuple.regions, [&](const Region &region) {
          return !isAddressable(region.address);
        }))
      for (Region region : std::exchange(tuple.regions, {})) {
        const TermId rest = remainderOf(region.address);
        if (rest != region.address && region.kind == Region::Copy)
          region = {.bytes = region.bytes};
        region.address = rest;
        if (rest && !llvm::is_contained(tuple.regions, region))
          tuple.regions.edit().push_back(region);
      }
    tuple.variables.erase(
        [&](const Slot &slot) { return !slot.cell && !isAlive(slot.address); });
  }

  void forgetObjects() {
    for (const SharedList<Object> all = tuple.objects;
         const Object &one : all) {
      if (isAddressable(one.identity))
        continue;
      const Object object = *tuple.find(one.identity);
      const TermId rest = remainderOf(object.identity);
      const uint8_t ways = tuple.waysOf(terms.address(object.identity).base);
      if (!rest || !run.isGiven(rest) || at.isSearch())
        retire(at, object,
               rest || (ways & (Share::Exposed | Share::Handed)) != 0);
      else
        reportUnfinished(at, object,
                         "the identity of {} is lost while it is {state}",
                         false);
      tuple.objects.erase(
          [&](const Object &each) { return each.identity == one.identity; });
      if (!rest || object.isNeutral() || at.isSearch())
        continue;
      Object many = objectFor(at, rest);
      many.variant = object.variant;
      Cases cases = possibleCases(at, many);
      llvm::append_range(cases, possibleCases(at, object));
      for (Case &each : cases)
        each.guard = {};
      storeCases(at, std::move(many), std::move(cases));
    }
  }

  void forgetFacts() {
    const auto isDead = [&](const Fact &fact) { return !isAlive(fact.term); };
    for (const SharedList<Object> all = tuple.objects; Object object : all) {
      if (llvm::none_of(object.cases, [&](const Case &each) {
            return llvm::any_of(each.guard.all(), isDead);
          }))
        continue;
      Cases cases = possibleCases(at, object);
      for (Case &each : cases)
        each.guard.forget(isDead);
      storeCases(at, std::move(object), std::move(cases));
    }
    if (!tuple.relations.empty())
      tuple.relations =
          Arithmetic(terms, tuple.facts, tuple.relations)
              .known.projected([&](TermId atom) { return isAlive(atom); });
    // A join with a tuple that has no relations keeps only ranges.
    for (const LinearForm &form : tuple.relations.equalities())
      if (const auto &parts = form.parts;
          parts.size() == 1 && parts[0].second * parts[0].second == 1)
        if (Facts narrowed = tuple.facts;
            narrowed.restrict(terms, parts[0].first,
                              ValueSet::only(-form.constant * parts[0].second)))
          tuple.facts = narrowed;
    tuple.facts.forget(isDead);
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  Tuple &tuple;
  TermSet alive;
};

} // namespace

/// Whether `value` may be all that keeps an unfinished object within reach.
/// Such a variable lives to the end of its scope, where users expect the
/// warning.
static bool anchorsObject(Transfer &at, TermId value) {
  const Terms &terms = at.run->terms;
  if (terms.isLasting(value))
    return false;
  return llvm::any_of(at.tuple.objects, [&](const Object &object) {
    return !terms.isLasting(object.identity) &&
           llvm::any_of(terms.leaves(value),
                        [&](TermId leaf) {
                          return terms[leaf].kind == Term::Allocation ||
                                 (terms[leaf].kind >= Term::Symbol &&
                                  llvm::is_contained(
                                      terms.leaves(object.identity), leaf));
                        }) &&
           llvm::any_of(object.cases, [&](const Case &each) {
             return !each.effect.isNeutral() &&
                    isUnfinished(at, object, each.effect);
           });
  });
}

void collect(Transfer &at, NodeId next) {
  Run &run = *at.run;
  if (next) {
    const FunctionGraph &graph = run.analysis.graph.graphOf(at.frame->function);
    const unsigned place = graph.loops.placeOf(next);
    const Memory known = at.tuple.variables;
    at.tuple.variables.erase([&](const Slot &slot) {
      return slot.cell && run.terms[slot.address].ordinal == at.frame->depth &&
             !graph.liveness.isLive(slot.cell, place) &&
             (run.program[slot.cell].isTemporary ||
              !anchorsObject(at, slot.value));
    });
  }
  Collector(at).collect();
}

namespace {

/// The values that the variables and outside memory lead to.
struct Holdings {
  /// `isRoot` says which addresses count from the start.
  Holdings(Transfer &at, bool withVariables,
           llvm::function_ref<bool(TermId)> isRoot)
      : at(at), terms(at.run->terms) {
    if (withVariables)
      for (const Slot &slot : at.tuple.variables.all())
        add(slot.value, true);
    for (size_t before = SIZE_MAX; before != sure.size() + maybe.size();) {
      before = sure.size() + maybe.size();
      for (const Slot &slot : at.tuple.memory.all()) {
        const TermId base = terms.address(slot.address).base;
        const uint8_t ways = at.tuple.waysOf(base);
        if ((ways & Share::Freed) != 0 ||
            !(isRoot(base) || maybe.contains(base)))
          continue;
        add(slot.value, (isRoot(base) || sure.contains(base)) &&
                            (ways & Share::MaybeFreed) == 0);
      }
    }
  }

  void add(TermId value, bool isSure) {
    if (terms.isLasting(value) ||
        terms[terms.unconverted(value)].type == ScalarType::boolean())
      return;
    for (const TermId leaf : terms.leaves(value))
      if (terms[leaf].kind == Term::Handle || terms[leaf].isPrivate())
        maybe.insert(leaf);
    const TermId base = terms.address(terms.unconverted(value)).base;
    const bool mayBeNothing = terms.is(base, Form::Same) &&
                              at.tuple.facts.valuesOf(terms, base).min() <
                                  (terms[base].type.isPointer ? 1 : 0);
    if (isSure && !mayBeNothing)
      sure.insert(terms.address(identityOf(terms, value)).base);
  }

  Transfer &at;
  Terms &terms;
  llvm::SmallDenseSet<TermId, 8> sure, maybe;
};

} // namespace

static bool hasOwnObjects(const Transfer &at) {
  return llvm::any_of(at.tuple.objects, [&](const Object &object) {
    return isOwn(at.run->terms, object.identity) && !object.isNeutral();
  });
}

static Holdings holdingsOf(Transfer &at) {
  return {at, true, [&](TermId base) {
            return at.run->terms[base].kind != Term::Allocation ||
                   (at.tuple.waysOf(base) & (Share::Kept | Share::Handed)) != 0;
          }};
}

void findLeaks(Transfer &at) {
  if (!hasOwnObjects(at))
    return;
  const Terms &terms = at.run->terms;
  const Holdings holdings = holdingsOf(at);
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    if ((terms[object.identity].kind != Term::Handle &&
         !isFollowedBlock(*at.run, object.identity)) ||
        holdings.maybe.contains(object.identity))
      continue;
    if (at.run->analysis.property.isCounted)
      countReferences(at, object, false);
    else
      requireFinished(at, Finding::Lost, object);
    changeEffects(at, object, [&](Effect &effect) {
      if (isUnfinished(at, object, effect))
        effect = {.isAbsent = true};
    });
  }
}

/// An object of the root's own that is still within reach as it ends.
static void leaveOwn(Transfer &at, const Object &object) {
  Terms &terms = at.run->terms;
  const TermId base = terms.address(object.identity).base;
  if (at.run->kind != Root::Callable) {
    const Holdings globals(at, false, [&](TermId holder) {
      return terms[holder].kind == Term::Global;
    });
    if (globals.maybe.contains(base))
      return requireFinished(at, Finding::Unfinished, object,
                             globals.sure.contains(base) ? Doubt::None
                                                         : Doubt::Blurred);
    const Holdings given(at, true, [&](TermId holder) {
      return terms[rootOf(terms, holder)].kind == Term::Input;
    });
    if (!given.maybe.contains(base) && !mayStayUnfinished(at))
      reportUnfinished(at, object, "{} is left where an unknown pointer leads",
                       true);
  }
  if (mayStayUnfinished(at))
    return;
  if (at.run->kind == Root::Callable && !at.tuple.isAbrupt)
    reportOwnOutcomes(at, object);
  if (const Holdings outside(
          at, false, [&](TermId holder) { return !terms[holder].isPrivate(); });
      outside.maybe.contains(base) && !object.isNeutral())
    at.run->notes.set(Notes::UsesOutsideStorage);
  if (isHeldByLibrary(at, base))
    reportUnfinished(at, object,
                     "{} is left in a container, which may have dropped it",
                     true);
  if (holdingsOf(at).sure.contains(base))
    return;
  // The paths on which it is unfinished may be those on which it is held.
  for (const Case &each : possibleCases(at, object)) {
    if (!isUnfinished(at, object, each.effect) || each.effect.isKept)
      continue;
    Transfer only = at;
    only.tuple.facts = each.guard;
    const auto isHeld = [&](const Slot &slot) {
      return !each.guard.allows(
          terms, terms.make(Form::Is, slot.value, base, ScalarType::boolean()),
          false);
    };
    if (!holdingsOf(only).sure.contains(base) &&
        llvm::none_of(at.tuple.variables.all(), isHeld) &&
        llvm::none_of(at.tuple.memory.all(), [&](const Slot &slot) {
          return terms.isLasting(slot.address) && isHeld(slot);
        }))
      at.report({.object = object.identity,
                 .variant = object.variant,
                 .effect = each.effect,
                 .guard = each.guard,
                 .text = "{} is kept where it cannot be told from its "
                         "neighbours",
                 .isForRoots = true});
  }
}

void leaveRoot(Transfer &at) {
  Terms &terms = at.run->terms;
  const Exception::Kind how = at.tuple.exception.kind;
  if (at.run->analysis.property.unfinishedAnywhere) {
    for (const Object &object : at.tuple.objects)
      if (!at.run->isGiven(object.identity))
        requireStart(at, object);
    return;
  }
  if (at.tuple.isAbrupt &&
      (how == Exception::Unseen ||
       (how == Exception::Designed && at.run->kind == Root::Main) ||
       (how == Exception::Jump && at.run->analysis.property.unfinishedAtJump)))
    return;
  if (at.run->analysis.property.isCounted)
    return countAllReferences(at);
  // No other thread can finish what is this one's.
  const bool isCutShort =
      at.tuple.isAbrupt &&
      (how == Exception::Jump || how == Exception::Designed ||
       (how == Exception::ThreadEnd && !at.run->analysis.property.perThread));
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    if (isOwnerKey(terms, object.identity))
      continue;
    if (isCutShort &&
        !(how == Exception::Designed && isOwn(terms, object.identity)))
      reportUnfinished(at, object,
                       how == Exception::Jump
                           ? "a jump leaves the function while {} is {state}"
                       : how == Exception::Designed
                           ? "a library call may throw while {} is {state}"
                           : "the thread ends while {} is {state}",
                       true);
    else if (isOwn(terms, object.identity))
      leaveOwn(at, object);
    else if (llvm::any_of(object.cases,
                          [](const Case &each) { return each.effect.isKnown; }))
      requireFinished(at, Finding::Unfinished, object);
  }
  if (isCutShort)
    return;
  for (const Object &object : at.tuple.objects)
    if (!isOwn(terms, object.identity) && !at.run->isGiven(object.identity) &&
        (at.isSearch() || !object.isNeutral()))
      reportOutcomes(at, object);
  for (const auto &[identity, subject] : at.run->subjects) {
    if (isOwnerKey(terms, identity))
      continue;
    if (subject.isStatic && !at.tuple.find(identity))
      requireFinished(at, Finding::Unfinished, objectFor(at, identity));
    const bool isPromised =
        subject.moves && !at.run->program[at.frame->function].promises.empty();
    if (const bool isLeftAlone =
            !at.isSearch() && !subject.isLeftMoved && !isPromised;
        !subject.isStatic &&
        (!isLeftAlone || terms[identity].kind == Term::Initial))
      reportOutcomes(at, objectFor(at, identity), isLeftAlone);
  }
}

} // namespace pathverify
