#include "transfer/Objects.h"

#include "transfer/Accesses.h"
#include "transfer/Blocks.h"
#include "transfer/Detours.h"
#include "transfer/Owners.h"
#include "transfer/References.h"
#include "transfer/Sharing.h"
#include <numeric>

namespace pathverify {

/// An object with more effects than this is given up.
constexpr size_t MaxExtraCases = 48, MaxExtraCoarseCases = 12;
constexpr size_t MaxCoarseGuard = 12;

Acceptance accepts(const Automaton &automaton, const Effect &effect) {
  if (!automaton.pushdown)
    return automaton.acceptor->acceptance(Configuration(effect.to));
  return effect.pushed.empty() &&
                 automaton.pushdown->diagram().states[effect.to].accepts
             ? Acceptance::Accepts
             : Acceptance::Rejects;
}

bool isViable(const Terms &terms, const Automaton &automaton,
              const Effect &effect) {
  llvm::SmallVector<StackSymbol> stack;
  bool isWhole = effect.isGrounded;
  for (const Symbols &run : effect.pushed) {
    const auto count = terms.constantValue(run.count);
    if (!count || *count > PushdownAutomaton::MaxDepth) {
      stack.clear();
      isWhole = false;
    }
    stack.append(isWhole || !stack.empty() ? count.value_or(1) : 1, run.symbol);
  }
  return automaton.pushdown->isViable(effect.to, stack, isWhole);
}

Configuration configurationAfter(const Terms &terms, const Automaton &automaton,
                                 const Effect &effect) {
  if (!automaton.pushdown)
    return Configuration(effect.to);
  std::vector<StackSymbol> stack;
  for (const Symbols &run : effect.pushed)
    stack.insert(stack.end(),
                 std::min<int64_t>(terms.constantValue(run.count).value_or(1),
                                   PushdownAutomaton::MaxDepth),
                 run.symbol);
  return automaton.pushdown->configuration(effect.to, stack);
}

bool isRefuted(const Object &object, uint32_t state) {
  return state < 64 && (object.refuted >> state & 1U) != 0;
}

bool isRefuted(const Automaton &automaton, const Object &object) {
  return llvm::all_of(automaton.entries,
                      [&](uint32_t state) { return isRefuted(object, state); });
}

bool isUnfinished(Transfer &at, const Object &object, const Effect &effect) {
  const Protocol &property = at.run->analysis.property;
  if (property.unfinishedAnywhere)
    return false;
  if (property.isCounted)
    return holdsReferences(effect);
  return effect.from != Effect::Untouched && !effect.isTaken &&
         accepts(at.run->analysis.automaton(object.variant), effect) !=
             Acceptance::Accepts;
}

Object unmetObject(Run &run, TermId identity) {
  const Terms &terms = run.terms;
  Object object{identity, run.variants.lookup(identity)};
  const Term &base = terms[terms.address(identity).base];
  Effect effect{.isAbsent = base.kind == Term::Handle &&
                            terms.address(identity).base == identity};
  if (isFollowedBlock(run, identity)) {
    object.cases.edit().push_back({{.isAbsent = true}});
    return object;
  }
  if (base.isPrivate() ||
      (run.kind != Root::Callable &&
       (base.kind == Term::Global ||
        (base.kind == Term::Constant && base.type.isPointer) ||
        !run.analysis.property.hasObject()))) {
    effect.from = effect.to =
        run.analysis.automaton(object.variant).entries.front();
    effect.isKnown = effect.isGrounded = true;
  }
  object.cases.edit().push_back({effect});
  return object;
}

llvm::SmallVector<CellId, 0> declarationsOf(const Run &run, TermId identity) {
  const CellId declared = run.declaredOf(identity).inner;
  if (!declared || run.analysis.hasHandles ||
      run.program[declared].type.isPointer)
    return {};
  return {declared};
}

Object objectFor(Transfer &at, TermId identity) {
  const Object *known = at.tuple.find(identity);
  return known ? *known : unmetObject(*at.run, identity);
}

void chargeForGuards(Transfer &at, const Object &object) {
  // Each guard is held against all that the tuple knows.
  constexpr size_t FactsPerStep = 4;
  for (const Case &each : object.cases)
    if (!each.guard.empty())
      at.run->steps +=
          at.run->precision == Precision::Coarse
              ? 1 + ((each.guard.all().size() + at.tuple.facts.all().size()) /
                     FactsPerStep)
              : each.guard.all().size() / FactsPerStep;
}

Cases possibleCases(Transfer &at, const Object &object) {
  Cases cases;
  chargeForGuards(at, object);
  for (const Case &each : object.cases)
    if (Facts all = at.tuple.facts;
        each.guard.empty() ||
        (all.meet(at.run->terms, each.guard) && at.isConsistent(all)))
      cases.push_back({each.effect, std::move(all)});
  if (Notes &notes = at.run->notes; cases.size() < object.cases.size())
    notes.set(Notes::TestsMemory, notes.has(Notes::BranchesOnMemory));
  return cases;
}

void shortenGuards(Run &run, Cases &cases) {
  if (run.precision != Precision::Coarse)
    return;
  for (Case &each : cases) {
    if (each.guard.all().size() <= MaxCoarseGuard)
      continue;
    run.notes.set(Notes::IsInexact);
    // Later ones that do so mostly follow from the first.
    size_t telling = 0;
    each.guard.shorten(MaxCoarseGuard, [&](const Fact &fact) {
      const auto isRuledOut = [&](const Case &other) {
        const ValueSet *theirs =
            &other == &each ? nullptr : other.guard.recorded(fact.term);
        return theirs && (*theirs & fact.values).empty();
      };
      return llvm::any_of(cases, isRuledOut) && ++telling <= MaxCoarseGuard / 2;
    });
  }
}

void storeCases(Transfer &at, Object object, Cases cases) {
  Cases merged;
  for (Case &each : cases) {
    each.guard = each.guard.without(at.tuple.facts);
    addCase(at.run->terms, merged, std::move(each));
  }
  shortenGuards(*at.run, merged);
  const size_t limit =
      (2 * at.run->analysis.automaton(object.variant).entries.size()) +
      (at.run->precision == Precision::Coarse ? MaxExtraCoarseCases
                                              : MaxExtraCases);
  if (merged.size() > limit) {
    at.giveUp("{} may be in too many states", object.identity, true);
    at.run->notes.set(Notes::IsInexact);
    merged.clear();
  }
  const bool isExact = at.run->precision != Precision::Coarse;
  at.run->notes.set(Notes::IsInexact,
                    !isExact && llvm::any_of(merged, [](const Case &each) {
                      return !each.effect.isNeutral() && !each.guard.empty();
                    }));
  object.setCases(std::move(merged), isExact);
  at.tuple.put(std::move(object));
}

void changeEffects(Transfer &at, const Object &object,
                   llvm::function_ref<void(Effect &)> change) {
  Cases cases;
  for (Case each : object.cases) {
    change(each.effect);
    addCase(at.run->terms, cases, std::move(each));
  }
  Object changed = object;
  changed.setCases(std::move(cases), at.run->precision != Precision::Coarse);
  at.tuple.put(std::move(changed));
}

static void doubtSome(Transfer &at, Doubt doubt, bool onlyOwn) {
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all)
    if (!onlyOwn || !at.run->terms.isLasting(object.identity))
      changeEffects(at, object, [&](Effect &effect) {
        if (effect.hasMoved && effect.doubt == Doubt::None)
          effect.doubt = doubt;
      });
}

void doubtAll(Transfer &at, Doubt doubt) { doubtSome(at, doubt, false); }
void doubtOwn(Transfer &at, Doubt doubt) { doubtSome(at, doubt, true); }

/// A number that divides every value of an index.
static int64_t strideOf(const Terms &terms, TermId index) {
  const Term &term = terms[index];
  if (term.kind == Term::Constant)
    return term.value;
  if (term.is(Op::Add))
    return std::gcd(strideOf(terms, term.left), strideOf(terms, term.right));
  return term.is(Op::Multiply) ? terms.constantValue(term.right).value_or(1)
                               : 1;
}

/// Whether `block` may be one of those that a `Below` stands for.
static bool liesBelow(const Terms &terms, TermId block, TermId below) {
  const TermId prefix = terms.address(terms[below].left).base;
  if (terms[prefix].isPrivate() || terms[block].isPrivate())
    return terms[prefix].isPrivate() && terms[block].isPrivate();
  return block != prefix && terms.contains(block, prefix);
}

/// The call of a library's inline function that gave the pointer, if one did.
static const Call *libraryCallOf(const Transfer &at, TermId pointer) {
  const Terms &terms = at.run->terms;
  Program &program = at.run->program;
  const TermId tag = tagOf(terms, terms.unconverted(pointer));
  if (!tag || terms[tag].kind != Term::Symbol)
    return nullptr;
  const Call *call = at.run->makerOf(tag);
  return call && call->callee && program[call->callee].inSystemHeader &&
                 program[call->callee].hasBody
             ? call
             : nullptr;
}

/// As two lookups in a map do.
static bool comeFromOneAccessor(const Transfer &at, TermId first,
                                TermId second) {
  const Call *one = libraryCallOf(at, first);
  const Call *other = one ? libraryCallOf(at, second) : nullptr;
  return other && one != other && one->callee == other->callee;
}

/// The addresses that a value from outside was read from, or lies at.
static llvm::SmallVector<TermId, 2> placesOf(Transfer &at, TermId value) {
  Terms &terms = at.run->terms;
  if (terms[value].kind == Term::Initial)
    return {terms[value].left};
  llvm::SmallVector<TermId, 2> places;
  if (tagOf(terms, value) && terms[value].kind < Term::Handle)
    for (const Slot &slot : at.tuple.memory.all())
      if (mayName(terms, slot.value, value))
        places.push_back(slot.address);
  // The index may stand for another turn of a loop by now.
  if (const TermId source = at.run->sources.lookup(value);
      source && !llvm::is_contained(places, source))
    places.insert(places.begin(),
                  withoutIndices(terms, source, [](TermId) { return true; }));
  return places;
}

/// One for each of two values, in one array if they have such; or else none.
static std::pair<TermId, TermId> sourcesOf(Transfer &at, TermId first,
                                           TermId second) {
  const Terms &terms = at.run->terms;
  std::pair<TermId, TermId> found;
  const auto places = placesOf(at, first);
  if (places.empty())
    return found;
  const auto others = placesOf(at, second);
  for (const TermId here : places)
    for (const TermId there : others)
      if (const Address a = terms.address(here), b = terms.address(there);
          !found.first || (a.base == b.base && (a.hasIndex() || b.hasIndex())))
        found = {here, there};
  return found;
}

using Compared = llvm::SmallDenseSet<std::pair<TermId, TermId>, 4>;

static TermId sameness(Transfer &at, TermId first, TermId second,
                       Compared &compared) {
  Terms &terms = at.run->terms;
  // Blocks may hold each other.
  if (terms[first].type != terms[second].type ||
      !compared.insert({first, second}).second)
    return {};
  auto [here, there] = sourcesOf(at, first, second);
  if (!here)
    std::tie(here, there) = std::pair(first, second);
  const Address a = terms.address(here);
  const Address b = terms.address(there);
  const auto unknown = [&] {
    return terms.make(Form::Is, first, second, ScalarType::boolean());
  };
  const bool hasIndex = a.hasIndex() || b.hasIndex();
  if (!hasIndex && a.offset != b.offset)
    return {};
  if (const int64_t stride =
          hasIndex ? std::gcd(strideOf(terms, terms.offsetOf(a.stem)),
                              strideOf(terms, terms.offsetOf(b.stem)))
                   : 0;
      stride != 0 && (a.offset - b.offset) % stride != 0)
    return {};
  if (a.base != b.base) {
    const bool mayMeet = terms.is(a.base, Form::Below)
                             ? liesBelow(terms, b.base, a.base)
                         : terms.is(b.base, Form::Below)
                             ? liesBelow(terms, a.base, b.base)
                             : sourcesOf(at, a.base, b.base).first &&
                                   sameness(at, a.base, b.base, compared);
    return mayMeet || comeFromOneAccessor(at, first, second) ||
                   comeFromOneAccessor(at, a.base, b.base)
               ? unknown()
               : TermId();
  }
  if (!hasIndex)
    return {};
  if (!terms.hasSomewhere(here) && !terms.hasSomewhere(there))
    return terms.binary(Op::Equal, terms.offsetOf(here), terms.offsetOf(there));
  // The turns of one loop are taken to reach different elements.
  const auto all = [](TermId) { return true; };
  return withoutIndices(terms, first, all) == withoutIndices(terms, second, all)
             ? TermId()
             : unknown();
}

TermId sameness(Transfer &at, TermId first, TermId second) {
  Compared compared;
  return sameness(at, first, second, compared);
}

/// Whether it is a value that unseen code has given, or is read by way of one.
static bool isForeign(const Terms &terms, TermId identity) {
  const TermId root = terms.unconverted(rootOf(terms, identity));
  return terms.address(identity).base == identity &&
         (terms[root].kind == Term::Symbol || terms.is(root, Form::Answer) ||
          terms.is(root, Form::Stale));
}

void meetForeignObject(Transfer &at, TermId identity) {
  at.run->notes.set(Notes::MeetsForeignObject);
  at.run->notes.set(Notes::AssumesDistinct);
  if (at.tuple.hasLentHandle)
    at.report({.text = "{} comes from unseen code, and may be an object that "
                       "was handed to it",
               .name = at.run->spellings.lookup(identity)});
}

namespace {

class Actor {
public:
  Actor(Transfer &at, const Target &target, CaseAction action)
      : at(at), run(*at.run), terms(run.terms), target(target), action(action) {
  }

  bool act() {
    const TermId spelled = identityOf(terms, target.value);
    TermId identity = equalObject(spelled);
    // Code compares the nodes of a structure without meaning that they may be
    // equal.
    if (at.isSearch() && at.doubt == Doubt::None && identity != spelled &&
        isFollowedBlock(run, identity) && isForeign(terms, spelled))
      at.doubt = Doubt::Aliased;
    if (isNearNull(terms, identity))
      return true;
    if (const TermId given = run.asGiven(identity);
        given && terms.isLasting(identity) && !at.isSearch())
      identity = given;
    if (target.isStored && terms.constantValue(identity) == 0 &&
        !terms[identity].type.isPointer)
      at.giveUp("{} is a zero from memory, which may never have been set",
                identity);
    if (target.name != Span())
      run.spellings.try_emplace(identity, target.name);
    if (target.declared.inner)
      run.declarations.try_emplace(identity, target.declared);
    if (const Loss loss = lossOf(terms, identity); loss != Loss::None)
      meetLost(identity, loss);
    if (const llvm::StringRef why = whyNotAsItWas(identity); !why.empty())
      at.report({.text = why.str(), .name = run.spellings.lookup(identity)});
    if (mayBeCutOff(terms, target.value))
      at.giveUp("{} has been held in a type that may be too narrow for it",
                identity);
    if (isOwnerKey(terms, identity)) {
      if (llvm::any_of(run.analysis.automaton(0).entries, [&](uint32_t state) {
            return mayOwnerReopen(run.analysis, 0, state);
          }))
        meetLinkedObject(at, {});
      noteOwners(at);
      for (const Alias &owned : ownedBy(at, identity))
        apply(owned.term, owned.condition);
      // The callers' objects may belong to any that the owner may be.
      for (const Alias &alias : aliasesOf(terms, terms[identity].right))
        if (const TermId key = keyOfOwner(terms, alias.term); run.isGiven(key))
          apply(key, alias.condition);
      return !run.isGiven(identity) || apply(identity, {});
    }
    for (const Alias &alias : othersFor(identity))
      apply(alias.term, alias.condition);
    return apply(identity, {});
  }

private:
  bool isCopy(TermId lock) const {
    const Address place = terms.address(lock);
    const auto isCopiedOver = [&](const Region &region) {
      const Address start = terms.address(region.address);
      if (region.kind != Region::Copy || start.stem != place.stem ||
          static_cast<uint64_t>(place.offset - start.offset) >= region.bytes)
        return false;
      const Term &source = terms[terms.address(region.source).base];
      return source.kind != Term::Global ||
             !run.program[source.cell()].isConstant;
    };
    return llvm::is_contained(run.copiesOfLocks, lock) ||
           llvm::any_of(at.tuple.regions, isCopiedOver);
  }

  /// Whether the event takes every state to the start.
  bool setsUpAnew() const {
    Acceptor &acceptor = *run.analysis.property.acceptor;
    return target.event &&
           llvm::all_of(acceptor.entryCandidates(), [&](Configuration state) {
             const Transition move = acceptor.step(state, target.event);
             return move.kind == Transition::Moves &&
                    move.next == acceptor.start();
           });
  }

  /// Empty unless more than the events in sight may have set its state.
  llvm::StringRef whyNotAsItWas(TermId identity) const {
    if (at.tuple.hasSwept && terms[identity].kind != Term::Handle &&
        !terms.constantValue(identity) && !isGuessedNumber(terms, identity) &&
        !isOwnerKey(terms, identity))
      return SweptObject;
    if (const Object *known =
            run.analysis.hasHandles && !run.isInCycle && !target.isProbe &&
                    terms.is(terms.address(placeOf(terms, identity)).base,
                             Form::Below)
                ? at.tuple.find(identity)
                : nullptr;
        known && !known->isNeutral())
      return "{} lies too deep in a structure to be told from others";
    if (!run.analysis.property.perThread)
      return {};
    if (isCopy(identity) && !at.tuple.find(identity) && !setsUpAnew())
      return "{} is a copy of a lock that may have been held";
    if ((at.tuple.waysOf(terms.address(identity).base) & Share::Freed) != 0)
      return "{} lies in a block that has been freed";
    return {};
  }

  /// Another name of the object, if a test has shown the two to be equal.
  TermId equalObject(TermId identity) {
    if (at.tuple.find(identity) || at.tuple.objects.empty())
      return identity;
    for (const Fact &fact : at.tuple.facts.all()) {
      const auto value = fact.values.single();
      const Term &term = terms[fact.term];
      if (!value || (term.is(Op::Equal) && *value == 0))
        continue;
      const TermId first =
          identityOf(terms, term.is(Op::Equal) ? term.left : fact.term);
      const TermId second =
          term.is(Op::Equal)
              ? identityOf(terms, term.right)
              : terms.constant(static_cast<int64_t>(*value), term.type);
      if (terms[first].type != terms[second].type ||
          (!term.is(Op::Equal) && (term.type.isPointer || term.type.bits == 1)))
        continue;
      for (const Object &object : at.tuple.objects)
        if (!object.isNeutral() &&
            (terms.replace(object.identity, first, second) ==
                 terms.replace(identity, first, second) ||
             terms.replace(object.identity, second, first) ==
                 terms.replace(identity, second, first)))
          return object.identity;
    }
    return identity;
  }

  void meetLost(TermId identity, Loss loss) {
    static constexpr llvm::StringLiteral Reasons[] = {
        "",
        "it has too many names",
        "it is not followed through a library",
        "",
        "it is passed in a way that is not followed",
        "it is picked from a table",
        "it is picked by an unknown index",
        "it is put together from bytes or bits",
        "it may not be set",
        "it changes in a loop",
        "its value is not followed"};
    at.giveUp("{} may be any object, since " +
                  Reasons[static_cast<size_t>(loss)].str(),
              identity);
    run.notes.set(Notes::MeetsLostObject);
    run.meetsLostObject = true;
    run.meetsLostUnpressed |= !run.isPressed();
    doubtAll(at, Doubt::Blurred);
  }

  llvm::SmallVector<Alias, 2> othersFor(TermId identity) {
    llvm::SmallVector<Alias, 2> others(aliasesOf(terms, identity));
    for (Alias &alias : others)
      alias.term = identityOf(terms, alias.term);
    const size_t named = others.size();
    for (const Object &object : at.tuple.objects) {
      if (object.identity == identity)
        continue;
      run.notes.set(
          Notes::AssumesDistinct,
          terms[object.identity].kind != Term::Handle &&
              terms[identity].kind != Term::Handle &&
              !(terms[terms.address(identity).base].isStorage() &&
                terms[terms.address(object.identity).base].isStorage()));
      // One that is as it was found is checked against this at its next event.
      if (object.isNeutral())
        continue;
      const auto aliases = llvm::MutableArrayRef(others).take_front(named);
      const auto mayBeIt = [&](const Alias &alias) {
        return alias.term != object.identity &&
               sameness(at, object.identity, alias.term);
      };
      auto *own = llvm::find_if(aliases, [&](const Alias &alias) {
        return alias.term == object.identity;
      });
      TermId same = own == aliases.end()
                        ? sameness(at, object.identity, identity)
                        : TermId();
      if (!at.isSearch() && llvm::any_of(aliases, mayBeIt))
        same = terms.make(Form::Is, object.identity, identity,
                          ScalarType::boolean());
      if (same && own != aliases.end())
        own->condition = same;
      else if (same)
        others.push_back({object.identity, same});
    }
    return others;
  }

  void noteHolders(TermId handle) {
    for (const Slot &slot : at.tuple.memory.all())
      if (terms.unconverted(slot.value) == handle &&
          isExposed(at, slot.address))
        Notes::add(run.notes.holders, slot.cell);
  }

  /// Notes the other names by which a handle may be met.
  void noteDetours(const Object &object, const Cases &after) {
    const TermId identity = object.identity;
    if (isLinked(terms, identity))
      meetLinkedObject(at, identity);
    const auto isEnded = [&](const Case &each) {
      const Automaton &automaton = run.analysis.automaton(object.variant);
      return each.effect.from != each.effect.to &&
             each.effect.to == automaton.entries.front() &&
             accepts(automaton, {.to = each.effect.from}) !=
                 Acceptance::Accepts;
    };
    if (target.isProbe || llvm::none_of(after, isEnded))
      return;
    if (isGuessedNumber(terms, identity)) {
      endangerHandles(at);
      at.tuple.hasSwept = true;
    }
    at.tuple.hasFiledHandle |=
        llvm::any_of(at.tuple.shares, [&](const Share &one) {
          return one.value == identity && isFiling(at, one);
        });
  }

  void noteWalk(TermId identity) {
    const TermId node = terms.address(placeOf(terms, identity)).base;
    const TermId root = terms.unconverted(rootOf(terms, identity));
    if (!terms[root].type.isPointer ||
        !(terms.is(node, Form::Below) || terms.is(root, Form::Among)))
      return;
    if (const CellId cell = run.analysis.hasHandles
                                ? run.cells.lookup(identity)
                                : run.declaredOf(identity).inner)
      Notes::add(run.notes.walked, cell);
  }

  void noteSubject(const Object &object, const Cases &after) {
    noteWalk(object.identity);
    if (run.analysis.hasHandles && terms[object.identity].kind != Term::Handle)
      noteDetours(object, after);
    if (run.analysis.hasHandles && !target.isProbe)
      checkRevival(at, object, after);
    if (!target.isProbe)
      checkOrigin(at, object);
    run.addWay(object.identity);
    if (llvm::any_of(after,
                     [](const Case &each) { return !each.effect.isNeutral(); }))
      keepReadsIn(at, object.identity);
    if (terms[object.identity].kind == Term::Handle)
      noteHolders(object.identity);
    else if (isForeign(terms, object.identity))
      meetForeignObject(at, object.identity);
    if (run.analysis.property.perThread &&
        terms[terms.address(object.identity).base].isPrivate() &&
        isExposed(at, object.identity))
      if (const CellId field = run.declaredOf(object.identity).inner)
        Notes::add(run.notes.holders, field);
    // A container still has the handle, and the next lookup may find it.
    at.tuple.hasLentHandle |=
        run.analysis.hasHandles && !target.isProbe &&
        libraryCallOf(at, rootOf(terms, object.identity)) &&
        llvm::any_of(after,
                     [](const Case &each) { return !each.effect.isNeutral(); });
    // A stream may have that number too.
    run.notes.set(Notes::AssumesDistinct,
                  run.analysis.hasHandles &&
                      terms.constantValue(object.identity));
    run.notes.set(Notes::AssumesStablePath,
                  terms.readsInitialMemory(object.identity));
    if (!at.isSearch() && run.mixed.contains(object.identity) &&
        !run.variants.contains(object.identity) &&
        run.analysis.property.mayAllowLess())
      at.report({.text = "only some initialisations give {} a trait",
                 .name = target.name});
    run.notes.set(Notes::AssumesTrait, object.variant != 0);
    run.notes.set(Notes::AssumesNoTrait,
                  object.variant == 0 &&
                      !run.analysis.property.variants.empty());
    const TermId given = run.asGiven(object.identity);
    if (!given)
      return;
    Subject &subject = run.subjectOf(given);
    subject.variant = object.variant;
    if (!subject.declared.inner)
      subject.declared = run.declaredOf(object.identity);
    if (subject.name == Span())
      subject.name = target.name;
    for (const Case &each : after) {
      subject.moves |= each.effect.hasMoved;
      subject.isStatic |= each.effect.isKnown;
      if (!each.effect.isNeutral() && !target.isProbe)
        subject.movers.add(target.callee);
    }
  }

  /// `same` is none for the object itself.
  bool apply(TermId identity, TermId same) {
    if (isNearNull(terms, identity) ||
        (same && !at.tuple.facts.allows(terms, same, true)))
      return true;
    // One name for many objects says nothing of the next of them.
    const bool isMany = !same && terms.hasSomewhere(identity);
    Object object =
        isMany ? unmetObject(run, identity) : objectFor(at, identity);
    const TermId tag = tagOf(terms, terms.unconverted(target.value));
    const Doubt doubt =
        same && at.tuple.facts.allows(terms, same, false) ? Doubt::Aliased
        : tag && terms[tag].loss == Loss::Replaced        ? Doubt::Replaced
                                                          : Doubt::None;
    Stepper stepper(at, object);
    Cases after;
    Cases before = possibleCases(at, object);
    for (Case &each : before) {
      // That doubt would pass once the object is finished.
      if (at.isSearch() && each.effect.doubt == Doubt::Handed &&
          doubt != Doubt::None && !target.isProbe)
        each.effect.doubt = doubt;
      // No warning may rest on which of its names a value has.
      if (at.isSearch() && same && terms.is(same, Form::Is) &&
          terms.is(terms[same].left, Form::Among) &&
          !each.guard.recorded(same) && !each.effect.isUntouched() &&
          each.effect.doubt == Doubt::None)
        each.effect.doubt = Doubt::Aliased;
      if (!meets(each, same, after) || !meets(each, target.condition, after))
        continue;
      const bool isSure =
          same && !each.guard.without(at.tuple.facts).recorded(same);
      if (each.effect.doubt == Doubt::None && at.isSearch() && !isSure)
        each.effect.doubt = doubt;
      if (each.effect.doubt == Doubt::None && !at.isSearch())
        each.effect.doubt = at.doubt;
      action(stepper, std::move(each), after);
    }
    noteSubject(object, after);
    if (target.isProbe) {
      Object known = objectFor(at, identity);
      if ((object.refuted & ~known.refuted) != 0 && !isMany) {
        known.refuted = object.refuted;
        at.tuple.put(std::move(known));
      }
      return true;
    }
    const bool isImpossible = after.empty() && !before.empty() &&
                              stepper.metImpossible && stepper.findings == 0;
    if (isMany)
      llvm::append_range(after, possibleCases(at, objectFor(at, identity)));
    storeCases(at, std::move(object), std::move(after));
    return !isImpossible;
  }

  /// Sets aside the part of a case in which `condition` is false.
  bool meets(Case &each, TermId condition, Cases &aside) {
    if (!condition)
      return true;
    if (Case other = each; other.guard.assume(terms, condition, false))
      aside.push_back(std::move(other));
    return each.guard.assume(terms, condition, true);
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  const Target &target;
  CaseAction action;
};

} // namespace

bool actOn(Transfer &at, const Target &target, CaseAction action) {
  return Actor(at, target, action).act();
}

} // namespace pathverify
