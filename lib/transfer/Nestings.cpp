#include "transfer/Nestings.h"

#include "constraints/Values.h"
#include "rules/Locks.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

/// With more, any lock is taken to be nested in any other.
constexpr size_t MaxLockings = 2048;

void Locking::mapTerms(llvm::function_ref<TermId(TermId)> map) {
  const auto mapTaking = [&](Taking &taking) {
    taking.lock.identity = map(taking.lock.identity);
    for (LockName &name : llvm::concat<LockName>(taking.gates, taking.released))
      name.identity = map(name.identity);
  };
  llvm::for_each(takings, mapTaking);
  for (Nesting &nesting : nestings) {
    nesting.held.identity = map(nesting.held.identity);
    mapTaking(nesting.taken);
  }
}

bool isStorage(Program &program, Declared declared) {
  return declared.inner && !program[declared.inner].type.isPointer;
}

namespace {

/// A lock with the term that the tuple knows it by.
struct Lock {
  TermId term;
  LockName name;
};

struct HeldLock : Lock {
  bool isSure = false, isShared = false, mayBeShared = false;
  /// Of a path on which it is held.
  Facts guard;
};

class Nester {
public:
  explicit Nester(Transfer &at) : at(at), run(*at.run), terms(run.terms) {
    for (const Object &object : at.tuple.objects)
      read(object);
  }

  /// `declared` is what an event or a callee says of it. The pointers inside a
  /// library's guards are no classes.
  Lock lockAt(TermId identity, Declared declared,
              bool isOfLibrary = false) const {
    Program &program = run.program;
    const Address place = terms.address(identity);
    const Term &base = terms[place.base];
    Lock lock{identity, {run.asGiven(identity)}};
    const CellId pointer = run.cells.lookup(place.base);
    const bool isNamed = pointer && program[pointer].kind != Cell::Pointee &&
                         !program[pointer].name.empty() && !isOfLibrary &&
                         !program[at.frame->function].inSystemHeader;
    const Declared met = run.declarations.lookup(identity);
    if (isStorage(program, declared))
      lock.name.declared = met.inner == declared.inner &&
                                   declared.inner == declared.outer &&
                                   isStorage(program, {met.outer})
                               ? met
                               : declared;
    else if (const auto passed = run.passedStorage.find(identity);
             passed != run.passedStorage.end())
      lock.name.declared = passed->second;
    else if (isNamed && (place.base == identity ||
                         (place.hasIndex() && place.offset == 0))) {
      lock.name.declared = {pointer, pointer};
      lock.name.isPointedTo = true;
    }
    if ((base.kind == Term::Global || base.kind == Term::Local) &&
        !place.hasIndex()) {
      lock.name.variable = base.cell();
      lock.name.offset = place.offset;
    } else if (isNamed && run.program[pointer].kind == Cell::Global) {
      lock.name.holder = pointer;
    }
    return lock;
  }

  Lock inCaller(Instance &instance, const LockName &name) const {
    if (!name.identity)
      return {{}, name};
    return lockAt(identityOf(terms, instance(name.identity)), name.declared,
                  !name.declared.inner &&
                      instance.summary.terms[name.identity.index].kind ==
                          Term::Initial);
  }

  /// `inner` is what the callee knows of it, if there is one.
  void take(const Lock &lock, const Taking &inner, Instance *instance) {
    if (lock.term)
      run.lockNames.try_emplace(lock.term, lock.name);
    const std::optional<Taking> taking = within(lock, inner, instance);
    if (!taking)
      return;
    add(run.locking.takings, *taking, std::identity(),
        [](const Taking &) { return true; });
    for (const HeldLock &outer : held) {
      if (outer.term == lock.term || isReleasedBy(inner, instance, outer))
        continue;
      // No other thread can be waiting for a lock that it cannot reach yet.
      if (at.isSearch() && !instance &&
          (isExposed(at, outer.term) ||
           terms[terms.address(outer.term).base].kind == Term::Local))
        reportIfWanted(outer, lock, *taking);
      add({outer.name, outer.isShared, *taking, run.root.function,
           ascends(outer.term, lock.term)});
    }
  }

  void nest(const Nesting &inner, Instance &instance) {
    const Lock first = inCaller(instance, inner.held);
    const Lock second = inCaller(instance, inner.taken.lock);
    const std::optional<Taking> taking = within(second, inner.taken, &instance);
    if (!taking || (first.term && first.term == second.term))
      return;
    const bool gainsName = first.name.variable != inner.held.variable ||
                           second.name.variable != inner.taken.lock.variable ||
                           first.name.declared != inner.held.declared ||
                           second.name.declared != inner.taken.lock.declared;
    add({first.name, inner.isHeldShared, *taking,
         gainsName ? run.root.function : inner.origin,
         inner.isAscending || ascends(first.term, second.term)});
  }

  void add(const Nesting &own) {
    add(
        run.locking.nestings, own,
        [](const Nesting &each) -> const Taking & { return each.taken; },
        [&](const Nesting &each) {
          return each.held == own.held &&
                 each.isHeldShared == own.isHeldShared &&
                 each.isAscending == own.isAscending &&
                 each.origin == own.origin &&
                 each.taken.released == own.taken.released;
        });
  }

  uint64_t hash() const {
    uint64_t all = 0;
    for (const HeldLock &lock : held)
      all = llvm::hash_combine(all, lock.term, lock.isSure, lock.isShared);
    for (const LockName &name : released)
      all = llvm::hash_combine(all, name.identity);
    return all;
  }

  llvm::SmallVector<HeldLock, 2> held;

private:
  void read(const Object &object) {
    const Automaton &automaton = run.analysis.automaton(object.variant);
    const uint32_t start = automaton.entries.front();
    HeldLock lock{{object.identity}, true};
    bool isTaken = false;
    int best = -1;
    bool isGivenUp = true;
    bool isPossible = false;
    for (const Case &each : object.cases) {
      const Effect &effect = each.effect;
      Facts guard = at.tuple.facts;
      if (!guard.meet(terms, each.guard))
        continue;
      isPossible = true;
      const bool holds = !effect.isAbsent && !effect.isUntouched() &&
                         accepts(automaton, effect) != Acceptance::Accepts;
      lock.isSure &= holds;
      isGivenUp &= !effect.isUntouched() && !holds && effect.from != start &&
                   effect.to == start;
      if (!holds)
        continue;
      const bool isOwn = !effect.isNeutral() &&
                         (effect.from == start || !effect.pushed.empty());
      // A caller that holds it already tells more than this function can.
      if (const int rank = effect.from == start ? 2
                           : isOwn              ? 1
                                                : 0;
          rank >= best) {
        const bool shares = isSharedIn(automaton, effect.to);
        lock.isShared = shares && (lock.isShared || rank > best);
        lock.mayBeShared = shares || (lock.mayBeShared && rank == best);
        lock.guard = std::move(guard);
        best = rank;
      }
      isTaken |= isOwn;
    }
    if (!isPossible || !(isTaken || lock.isSure || isGivenUp))
      return;
    const auto named = run.lockNames.find(object.identity);
    lock.name =
        named == run.lockNames.end()
            ? lockAt(object.identity, run.declarations.lookup(object.identity))
                  .name
            : named->second;
    if (!isGivenUp)
      held.push_back(std::move(lock));
    else if (lock.name.identity)
      released.push_back(lock.name);
  }

  /// Whether only a reader gets into that state from the start.
  bool isSharedIn(const Automaton &automaton, uint32_t state) const {
    bool shares = false;
    for (const auto [event, kind] :
         llvm::enumerate(run.analysis.property.lockEvents)) {
      const Transition move =
          automaton.acceptor->step(automaton.acceptor->start(), EventId(event));
      if (!takesLock(kind) || move.kind != Transition::Moves ||
          state != (automaton.pushdown ? PushdownAutomaton::stateIn(move.next)
                                       : move.next.index))
        continue;
      if (!isShared(kind))
        return false;
      shares = true;
    }
    return shares;
  }

  bool isReleasedBy(const Taking &inner, Instance *instance,
                    const Lock &outer) const {
    return llvm::any_of(inner.released, [&](const LockName &name) {
      return inCaller(*instance, name).term == outer.term;
    });
  }

  /// None if the lock is held already, and so is entered again.
  std::optional<Taking> within(const Lock &lock, const Taking &inner,
                               Instance *instance) const {
    Taking taking{lock.name, inner.isShared, inner.waits, {}, released};
    const auto insert = [](LockNames &names, const LockName &name) {
      if (!llvm::is_contained(names, name))
        names.push_back(name);
    };
    // One that each thread has for itself keeps no other out.
    const auto addGate = [&](const LockName &gate) {
      if (!gate.variable || (run.program[gate.variable].kind == Cell::Global &&
                             !run.program[gate.variable].isThreadLocal))
        insert(taking.gates, gate);
    };
    for (const LockName &name : inner.gates)
      addGate(inCaller(*instance, name).name);
    for (const LockName &name : inner.released)
      if (const LockName own = inCaller(*instance, name).name; own.identity)
        insert(taking.released, own);
    for (const HeldLock &outer : held) {
      if (!outer.isSure || isReleasedBy(inner, instance, outer))
        continue;
      if (outer.term == lock.term)
        return std::nullopt;
      if (!outer.mayBeShared)
        addGate(outer.name);
    }
    return taking;
  }

  bool ascends(TermId first, TermId second) const {
    if (!first || !second)
      return false;
    const Address a = terms.address(first);
    const Address b = terms.address(second);
    return llvm::any_of(at.tuple.facts.all(), [&](const Fact &fact) {
      const Term &test = terms[fact.term];
      const auto holds = fact.values.single();
      if (!test.is(Op::Less) || !holds)
        return false;
      const Address low = terms.address(
          terms.unconverted(*holds != 0 ? test.left : test.right));
      const Address high = terms.address(
          terms.unconverted(*holds != 0 ? test.right : test.left));
      return low.stem == a.stem && high.stem == b.stem && a.stem != b.stem;
    });
  }

  void reportIfWanted(const HeldLock &outer, const Lock &lock,
                      const Taking &taking) {
    const auto isMeant = [](const LockName &wanted, const LockName &met) {
      return wanted.identity ? wanted.identity == met.identity
                             : wanted.mayBe(met);
    };
    if (taking.waits && isMeant(run.wanted->held, outer.name) &&
        isMeant(run.wanted->taken.lock, lock.name))
      at.report({.kind = Finding::Nested,
                 .object = outer.term,
                 .variant = at.tuple.find(outer.term)->variant,
                 .guard = outer.guard});
  }

  /// One with fewer gates stands for one with more.
  template <class Entry>
  void add(std::vector<Entry> &all, const Entry &entry, auto takingOf,
           auto isAlike) {
    const Taking &added = takingOf(entry);
    const auto isWithin = [](const LockNames &few, const LockNames &many) {
      return llvm::all_of(few, [&](const LockName &name) {
        return llvm::is_contained(many, name);
      });
    };
    if (at.isSearch() || llvm::any_of(all, [&](const Entry &each) {
          const Taking &known = takingOf(each);
          return known.lock == added.lock && known.isShared == added.isShared &&
                 known.waits == added.waits && isAlike(each) &&
                 isWithin(known.gates, added.gates) &&
                 isWithin(known.released, added.released);
        }))
      return;
    if (all.size() <= MaxLockings)
      all.push_back(all.size() < MaxLockings ? entry : Entry());
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  LockNames released;
};

} // namespace

static bool followsLocking(const Transfer &at) {
  const Run &run = *at.run;
  return run.hasEvents && run.analysis.followsLocking && !run.threads &&
         (!at.isSearch() || run.wanted);
}

void notePassedStorage(Transfer &at, const Call &call,
                       llvm::ArrayRef<TermId> arguments) {
  if (!followsLocking(at) || !call.callee ||
      !at.run->program[call.callee].hasBody)
    return;
  for (const auto [argument, value] : llvm::zip(call.arguments, arguments))
    if (isStorage(at.run->program, argument.declared))
      at.run->passedStorage.try_emplace(identityOf(at.run->terms, value),
                                        argument.declared);
}

void noteLockEvent(Transfer &at, const Binding &binding, TermId lock,
                   Declared declared) {
  if (!followsLocking(at) || binding.effect != Binding::Emits)
    return;
  LockEvent kind = at.run->analysis.property.lockEvents[binding.event.index];
  if (binding.condition && at.choices.callee)
    kind = withTry(kind, at.run->program[at.choices.callee].name);
  if (!takesLock(kind))
    return;
  Nester nester(at);
  nester.take(nester.lockAt(identityOf(at.run->terms, lock), declared),
              {.isShared = isShared(kind), .waits = mayWait(kind)}, nullptr);
}

void applyLocking(Transfer &at, Instance &instance) {
  const Locking &inner = instance.summary.locking;
  if (inner.size() == 0 || !followsLocking(at) || at.isSearch())
    return;
  Nester nester(at);
  llvm::hash_code key = llvm::hash_combine(&inner, nester.hash());
  for (const Subject &subject : instance.summary.subjects)
    key = llvm::hash_combine(key, instance(subject.identity));
  if (!at.run->appliedLockings.insert(key >> 2U).second)
    return;
  for (const Taking &taking : inner.takings)
    nester.take(nester.inCaller(instance, taking.lock), taking, &instance);
  for (const Nesting &nesting : inner.nestings)
    nester.nest(nesting, instance);
}

void noteUnknownTaking(Transfer &at) {
  if (followsLocking(at) && !at.isSearch())
    Nester(at).take({}, {}, nullptr);
}

void noteLostLock(Transfer &at, const Object &lock) {
  if (!followsLocking(at) || at.isSearch() || lock.isNeutral())
    return;
  Nester nester(at);
  for (const HeldLock &each : nester.held)
    if (each.term == lock.identity)
      nester.add({.held = each.name, .origin = at.run->root.function});
}

bool mayTakeWanted(Transfer &at, Instance &instance) {
  const Nester nester(at);
  return llvm::any_of(instance.summary.locking.takings,
                      [&](const Taking &taking) {
                        return nester.inCaller(instance, taking.lock)
                            .name.mayBe(at.run->wanted->taken.lock);
                      });
}

} // namespace pathverify
