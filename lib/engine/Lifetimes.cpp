#include "engine/Lifetimes.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Targets.h"
#include "engine/Unreleased.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Links between the blocks of one allocation in a loop.
constexpr ptrdiff_t MaxChainLinks = 2;

static Doubt doubtAboutEnd(const Object &object) {
  if (object.handed)
    return Doubt::Handed;
  if (object.blurred)
    return Doubt::Blurred;
  return object.ifAliased && object.ifAliased != object.current ? Doubt::Aliased
                                                                : Doubt::None;
}

static void reportEnd(State &state, Finding::Kind kind, const Object &object) {
  state.report(
      {.kind = kind, .object = object, .doubt = doubtAboutEnd(object)});
}

static bool mayStayUnfinished(const State &state) {
  return state.run->root.kind == Root::Main && state.isInRoot() &&
         state.analysis().property.unfinishedAtExit &&
         state.analysis()
             .program.body(state.context->function)[state.node]
             .as<Exit>();
}

/// Reports a limit if part of the object's stack is not known exactly.
static bool isExact(State &state, const Object &object) {
  if (!object.isCut && object.surpluses.empty())
    return true;
  state.report({.object = object, .text = "{} is left at a depth that varies"});
  return false;
}

static void requireFinished(State &state, Finding::Kind kind,
                            const Object &object) {
  if (object.taken || (!mayStayUnfinished(state) && !isExact(state, object)))
    return;
  const Acceptance acceptance = object.acceptor->acceptance(object.current);
  if (acceptance == Acceptance::Undecided)
    state.reportLimit("the property's machine does not halt within its budget");
  else if (acceptance == Acceptance::Rejects && !mayStayUnfinished(state))
    reportEnd(state, kind, object);
}

/// A pattern without a condition makes an object of a failure too.
static bool isNull(State &state, TermId handle) {
  Terms &terms = state.analysis().terms;
  return terms[handle].type.isPointer &&
         !state.tuple.facts.allows(terms, terms.isZero(handle), false);
}

/// Reports `object` as left by a path with each result that it can have, since
/// the result may tell the caller how it was left.
static void reportOutcomes(State &state, const Object &object) {
  if (object.taken || !isExact(state, object))
    return;
  Terms &terms = state.analysis().terms;
  const Body &body = state.analysis().program.body(state.context->function);
  const auto *exit = body[state.node].as<Exit>();
  if (!state.isInRoot() || !exit || exit->byException || !body.result) {
    reportEnd(state, Finding::Outcome, object);
    return;
  }
  const Slot *slot = state.tuple.memory.find(state.addressOf(body.result));
  const TermId result =
      slot ? slot->value
           : state.fresh(Term::Symbol,
                         state.analysis().program[body.result].type);
  for (const int8_t sign : {0, -1, 1}) {
    if (!state.tuple.facts.allows(terms, terms.hasSign(result, sign), true))
      continue;
    state.move.choices.resultSign = sign;
    reportEnd(state, Finding::Outcome, object);
  }
  state.move.choices.resultSign.reset();
}

/// Judges an object that no later event can name.
static void retire(State &state, const Object &object) {
  state.run->leavesObject |=
      object.kind == Object::Created
          ? object.escaped
          : object.kind == Object::Private && object.current != object.entry;
  if (object.kind == Object::Created) {
    if (!object.escaped && !isNull(state, object.identity))
      requireFinished(state, Finding::Lost, object);
  } else if (!state.isExposed(object.identity)) {
    requireFinished(state, Finding::Lost, object);
  } else {
    reportOutcomes(state, object);
    // A static object would be met again as if it were in its start state.
    const bool isMisjudged = object.kind == Object::Static
                                 ? object.current != object.entry
                                 : object.isUnfinished();
    if (isMisjudged && !mayStayUnfinished(state))
      state.report({.object = object,
                    .text = "the identity of {} is lost while it is " +
                            object.acceptor->describe(object.current)});
  }
}

namespace {

/// The leaves that the rest of the path can still name.
class LiveLeaves {
public:
  explicit LiveLeaves(State &state) : terms(state.analysis().terms) {
    keepsInputs = state.analysis().alphabet.constraints().keepsArguments;
    leaves.insert(state.context->pinned.begin(), state.context->pinned.end());
    for (const Object &object : state.tuple.objects)
      addInputsOf(object.identity);
    addInputsOf(state.run->subject);
    for (const TermId term : state.tuple.countedTerms())
      leaves.insert(terms.leaves(term).begin(), terms.leaves(term).end());

    llvm::SmallVector<Slot, 32> pending(state.tuple.memory.all());
    for (size_t before = 0; before != pending.size();) {
      before = pending.size();
      llvm::erase_if(pending, [&](const Slot &slot) {
        if (!cover(slot.address))
          return false;
        leaves.insert(terms.leaves(slot.value).begin(),
                      terms.leaves(slot.value).end());
        return true;
      });
    }
  }

  bool cover(TermId term) const {
    return !term || llvm::all_of(terms.leaves(term), [&](TermId leaf) {
      const Term::Kind kind = terms[leaf].kind;
      return kind == Term::Local || (kind == Term::Input && keepsInputs) ||
             leaves.contains(leaf);
    });
  }

private:
  void addInputsOf(TermId term) {
    if (term)
      for (const TermId leaf : terms.leaves(term))
        if (terms[leaf].kind == Term::Input)
          leaves.insert(leaf);
  }

  const Terms &terms;
  llvm::SmallDenseSet<TermId, 16> leaves;
  bool keepsInputs = false;
};

} // namespace

/// Whether `value` may be all that keeps a followed object within reach. Such a
/// variable lives to the end of its scope, where users expect the warning.
static bool anchorsObject(State &state, TermId value) {
  const Terms &terms = state.analysis().terms;
  return llvm::any_of(state.tuple.objects, [&](const Object &object) {
    if (!state.follows(object) || !object.identity || object.accepts())
      return false;
    return llvm::any_of(terms.leaves(value), [&](TermId leaf) {
      const Term::Kind kind = terms[leaf].kind;
      return kind == Term::Allocation ||
             (kind != Term::Input && kind != Term::Local &&
              llvm::is_contained(terms.leaves(object.identity), leaf));
    });
  });
}

void forgetDeadVariables(State &state, RefinedCfg &graph, NodeId next) {
  Analysis &analysis = state.analysis();
  const Alphabet &alphabet = analysis.alphabet;
  llvm::SmallVector<TermId> dead;
  for (const Slot &slot : state.tuple.memory.all()) {
    const Cell &cell = analysis.program[slot.cell];
    const bool isRootsFlag =
        cell.inMemory && state.isInRoot() && cell.kind != Cell::Pointee &&
        alphabet.isConstrained(slot.cell) && !alphabet.isIdentity(slot.cell) &&
        !alphabet.constraints().readByCallees.contains(slot.cell) &&
        !alphabet.tracks(analysis.program.pointeeCell(cell.type)) &&
        !state.tuple.seesInitialValues;
    if ((cell.inMemory && (!isRootsFlag || state.matters(slot.value))) ||
        graph.isLive(slot.cell, next))
      continue;
    if (cell.isTemporary || !anchorsObject(state, slot.value))
      dead.push_back(slot.address);
  }
  if (!dead.empty())
    state.tuple.memory.erase([&](const Slot &slot) {
      return llvm::is_contained(dead, slot.address);
    });
}

/// Whether someone else may finish an object that is left at `address`. For a
/// whole run that is only so of what its arguments lead to.
static bool outlivesRoot(const State &state, TermId address) {
  const Terms &terms = state.analysis().terms;
  if (!state.isExposed(address) ||
      terms[terms.address(address).base].kind == Term::Local)
    return false;
  return state.run->root.kind == Root::Callable ||
         llvm::any_of(
             terms.leaves(terms.address(address).base),
             [&](TermId leaf) { return terms[leaf].kind == Term::Input; });
}

/// Notes what it means for the created object that `slot` is out of reach.
static void abandon(State &state, const Slot &slot, const LiveLeaves &live) {
  const Terms &terms = state.analysis().terms;
  Object *object = state.created();
  if (!object || !state.matters(slot.value))
    return;
  const TermId value = terms.unconverted(slot.value);
  if (outlivesRoot(state, slot.address))
    object->escaped |= value == object->identity;
  else if (state.isExposed(slot.address) ||
           live.cover(terms.address(slot.address).base))
    object->blurred = true;
}

/// Drops the slots that say no more than their absence would.
static void forgetBlankSlots(State &state) {
  Analysis &analysis = state.analysis();
  const Terms &terms = analysis.terms;
  Tuple &tuple = state.tuple;
  llvm::SmallVector<TermId> blank;
  for (const Slot &slot : tuple.memory.all()) {
    if (terms[slot.value].kind != Term::Symbol || tuple.seesInitialValues ||
        !analysis.program[slot.cell].inMemory ||
        (analysis.alphabet.isIdentity(slot.cell)
             ? !terms[terms.address(slot.address).base].isPrivate()
             : !analysis.alphabet.isConstrained(slot.cell)) ||
        llvm::is_contained(state.context->pinned, slot.value))
      continue;
    unsigned uses = 0;
    tuple.forEachTerm([&](TermId term) {
      uses += llvm::is_contained(terms.leaves(term), slot.value) ? 1 : 0;
    });
    if (uses == 1)
      blank.push_back(slot.address);
  }
  tuple.memory.erase([&](const Slot &slot) {
    return llvm::is_contained(blank, slot.address);
  });
}

bool forgetUnreachable(State &state) {
  Tuple &tuple = state.tuple;
  const LiveLeaves live(state);
  for (const Slot &slot : tuple.memory.all())
    if (!live.cover(slot.address))
      abandon(state, slot, live);

  for (const Object &object : tuple.objects) {
    if (live.cover(object.identity) || !state.follows(object))
      continue;
    retire(state, object);
    if (object.kind == Object::Created)
      return false;
  }
  llvm::erase_if(tuple.objects, [&](const Object &object) {
    return !live.cover(object.identity);
  });
  tuple.memory.erase(
      [&](const Slot &slot) { return !live.cover(slot.address); });
  tuple.facts.forget([&](const Fact &fact) { return !live.cover(fact.term); });
  llvm::erase_if(tuple.escaped, [&](TermId base) { return !live.cover(base); });
  forgetBlankSlots(state);
  return true;
}

void cutChains(State &state) {
  const Terms &terms = state.analysis().terms;
  Tuple &tuple = state.tuple;
  const auto isLink = [&](const Slot &slot) {
    const Term &from = terms[terms.address(slot.address).base];
    const Term &to = terms[terms.address(slot.value).base];
    return from.kind == Term::Allocation && to.kind == Term::Allocation &&
           from.value == to.value && from.ordinal != to.ordinal;
  };
  if (llvm::count_if(tuple.memory.all(), isLink) > MaxChainLinks) {
    for (const Slot &slot : tuple.memory.all().vec()) {
      if (!isLink(slot))
        continue;
      if (!state.isExposed(slot.address) && state.carries(slot.value))
        state.reportLimit("an object is kept in a list of unknown length");
      state.lose(slot.value);
    }
    tuple.memory.erase(isLink);
  }
  const auto isFollowed = [&](const Object &object) {
    return state.follows(object);
  };
  const auto isAsFound = [&](const Object &object) {
    return isFollowed(object) && object.kind == Object::Outside &&
           object.current == object.entry && object.surpluses.empty() &&
           !object.isCut;
  };
  while (llvm::count_if(tuple.objects, isFollowed) > 1 &&
         llvm::any_of(tuple.objects, isAsFound))
    tuple.objects.erase(llvm::find_if(tuple.objects, isAsFound));
}

void endStorage(State &state, llvm::function_ref<bool(TermId)> isEnded) {
  const Terms &terms = state.analysis().terms;
  Tuple &tuple = state.tuple;
  const auto liesInside = [&](TermId address) {
    return address && isEnded(terms.address(address).base);
  };
  const auto ends = [&](const Object &object) {
    return object.kind != Object::Created && liesInside(object.identity);
  };
  for (const Object &object : tuple.objects)
    if (ends(object) && state.follows(object))
      requireFinished(state, Finding::Unfinished, object);
  llvm::erase_if(tuple.objects, ends);
  tuple.memory.erase(
      [&](const Slot &slot) { return liesInside(slot.address); });
  llvm::erase_if(tuple.escaped, isEnded);
}

/// Whether a callee that is judged alone is short and only opens or only
/// closes.
static bool mayBeWrapper(Analysis &analysis, FunctionId function) {
  if (analysis.isRoot(function))
    return false;
  const PushdownAutomaton *automaton = analysis.property.acceptor->asPushdown();
  if (!automaton)
    return true;
  bool opens = false;
  bool closes = false;
  for (const StateDiagram::Edge &edge : automaton->diagram().edges)
    if (analysis.calls.reach(function).events.test(edge.event.index)) {
      opens |= static_cast<bool>(edge.pushed);
      closes |= edge.pops;
    }
  return !(opens && closes) && isSmall(analysis, function);
}

static bool mustBeNeutral(const State &state) {
  const Protocol &property = state.analysis().property;
  const Function &root = state.analysis().program[state.run->root.function];
  const std::string &name = root.name;
  return property.neutral &&
         !mayBeWrapper(state.analysis(), state.run->root.function) &&
         !isConstructorOrDestructor(name) &&
         llvm::none_of(property.neutralExceptions, [&](const auto &excused) {
           return excused.matches(name);
         });
}

/// In a global, or in a block that one leads to.
static bool isKeptInGlobal(const State &state, const Object &object) {
  const Terms &terms = state.analysis().terms;
  llvm::SmallSetVector<TermId, 4> kept;
  kept.insert(terms.address(object.identity).base);
  for (size_t next = 0; next < kept.size(); ++next)
    for (const Slot &slot : state.tuple.memory.all())
      if (const TermId holder = terms.address(slot.address).base;
          terms.address(terms.unconverted(slot.value)).base == kept[next] &&
          terms[holder].isStorage())
        kept.insert(holder);
  return llvm::any_of(
      kept, [&](TermId holder) { return terms[holder].kind == Term::Global; });
}

static bool isKeptByUnknownPointer(const State &state, const Object &object) {
  const Terms &terms = state.analysis().terms;
  return llvm::any_of(state.tuple.memory.all(), [&](const Slot &slot) {
    return terms.unconverted(slot.value) == object.identity &&
           !outlivesRoot(state, slot.address);
  });
}

void leaveRoot(State &state) {
  const bool isWholeRun = state.run->root.kind != Root::Callable;
  if (llvm::none_of(
          state.tuple.objects,
          [&](const Object &object) { return state.follows(object); }) &&
      !isWholeRun &&
      (state.run->subject || !state.analysis().property.hasObject()))
    reportOutcomes(state, {});
  for (const Object &object : state.tuple.objects) {
    if (!state.follows(object))
      continue;
    state.run->leavesObject |=
        object.kind == Object::Created ||
        (object.kind == Object::Private && object.current != object.entry);
    if (object.kind == Object::Created) {
      if (isWholeRun && isKeptInGlobal(state, object))
        requireFinished(state, Finding::Unfinished, object);
      else if (isWholeRun && object.isUnfinished() &&
               !mayStayUnfinished(state) &&
               isKeptByUnknownPointer(state, object))
        state.report({.object = object,
                      .text = "{} is left where an unknown pointer leads"});
    } else if (object.kind == Object::Static ||
               (isWholeRun && object.kind == Object::Private &&
                isKeptInGlobal(state, object)) ||
               (isWholeRun &&
                object.acceptor->acceptance(object.entry) ==
                    Acceptance::Accepts &&
                object.kind == Object::Outside)) {
      requireFinished(state, Finding::Unfinished, object);
    } else if (mustBeNeutral(state) && object.current != object.entry) {
      reportEnd(state, Finding::Unfinished, object);
    } else {
      reportOutcomes(state, object);
    }
  }
}

void leaveUnseen(State &state, llvm::StringRef how) {
  for (const Object &object : state.tuple.objects)
    if (state.follows(object) && object.isUnfinished())
      state.report({.object = object,
                    .text = how.str() + " while {} is " +
                            object.acceptor->describe(object.current)});
}

} // namespace pathverify
