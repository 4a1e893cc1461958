#include "transfer/Sharing.h"

#include "transfer/Blocks.h"
#include "transfer/Lifetimes.h"
#include "transfer/LockGuesses.h"
#include "transfer/Objects.h"
#include "transfer/ThreadHooks.h"

#include "llvm/ADT/Sequence.h"

namespace pathverify {

/// Past this many, a share of a caller's value becomes one of the parameter
/// that it is reached from.
constexpr size_t MaxShares = 16;

static bool isOrHolds(const Terms &terms, TermId value, TermId identity) {
  if (value == identity || !terms[value].type.isPointer)
    return value == identity;
  // Going back from a field leads to what it lies in.
  const Address handed = terms.address(value);
  return terms.address(placeOf(terms, identity)).base ==
         (handed.offset < 0 ? handed.base : value);
}

bool isFiling(const Transfer &at, const Share &how) {
  return (how.ways & (Share::Exposed | Share::Handed | Share::Kept)) != 0 &&
         (!how.receiver || at.run->program[how.receiver].inSystemHeader);
}

/// Notes it in the tuple, if a later node or a caller has to know.
static void record(Transfer &at, Share how) {
  Terms &terms = at.run->terms;
  const TermId base = terms.address(how.value).base;
  if (how.ways == Share::Shown &&
      (terms[base].isStorage() || at.tuple.shares.size() >= MaxShares))
    return;
  if (terms[base].isPrivate()) {
    how.value = base;
    return at.tuple.addShare(how);
  }
  const TermId root = rootOf(terms, how.value);
  const bool isFree = (how.ways & (Share::Freed | Share::MaybeFreed)) != 0;
  if (!isFree &&
      (at.isSearch() || !terms.isStable(how.value) ||
       terms.constantValue(root) || terms[root].kind == Term::Function ||
       (terms[root].kind == Term::Global &&
        (at.run->program[terms[root].cell()].isConstant ||
         (how.ways & ~Share::Exposed) == 0))))
    return;
  if (!isFree && (how.ways & ~at.tuple.waysOf(root)) == 0)
    return;
  if (at.tuple.shares.size() >= MaxShares && at.tuple.waysOf(how.value) == 0 &&
      how.value != root) {
    if (terms[root].kind != Term::Input)
      return;
    how = {root, Share::Exposed | Share::Handed, how.receiver};
  }
  at.tuple.addShare(how);
}

/// The user's own code may also connect an object, or set it up anew.
static bool mayMoveOn(Transfer &at, const Share &how, const Object &object,
                      const Effect &effect) {
  const Protocol &property = at.run->analysis.property;
  return isUnfinished(at, object, effect) ||
         (property.unfinishedAnywhere && !property.observesLocks &&
          effect.hasMoved) ||
         (effect.hasMoved && (how.ways & Share::Kept) == 0 && how.receiver &&
          !at.run->program[how.receiver].inSystemHeader &&
          effect.to !=
              at.run->analysis.automaton(object.variant).entries.front());
}

/// Whether it leads to the object that a search follows, or may yet choose.
static bool mayHoldFollowed(const Transfer &at, TermId value) {
  const Terms &terms = at.run->terms;
  if (at.followed)
    return isOrHolds(terms, value, at.followed);
  if (!terms.isLasting(value))
    return true;
  return at.isSearch() && at.run->focus->kind == Focus::Any &&
         llvm::any_of(at.tuple.objects, [&](const Object &object) {
           return isOrHolds(terms, value, object.identity);
         });
}

static void markObjects(Transfer &at, const Share &how, Doubt doubt) {
  if ((how.ways & Share::Handed) != 0 && mayHoldFollowed(at, how.value))
    guessTaking(at, how.receiver);
  if ((how.ways & (Share::Handed | Share::Kept)) == 0 ||
      ((at.choices.onlyBorrows || onlyUsesBlocks(*at.run, how.receiver)) &&
       doubt == Doubt::Handed && (how.ways & Share::Kept) == 0))
    return;
  at.tuple.hasLentHandle |=
      at.run->terms[how.value].kind == Term::Handle && doubt == Doubt::Handed;
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all) {
    if (!isOrHolds(at.run->terms, how.value, object.identity))
      continue;
    at.tuple.hasLentHandle |=
        doubt == Doubt::Handed && object.identity == how.value &&
        !at.run->analysis.property.perThread &&
        at.run->terms[at.run->terms.address(how.value).base].isStorage();
    changeEffects(at, object, [&](Effect &effect) {
      if (!mayMoveOn(at, how, object, effect))
        return;
      if ((how.ways & Share::Kept) != 0) {
        effect.isKept = !at.run->terms.isLasting(object.identity);
      } else if (effect.doubt == Doubt::None) {
        effect.doubt = doubt;
        effect.receiver = how.receiver;
      }
    });
  }
}

bool hasEnded(Transfer &at, const Object &handle, const Effect &effect) {
  Analysis &analysis = at.run->analysis;
  const Automaton &automaton = analysis.automaton(handle.variant);
  Acceptor &acceptor = *automaton.acceptor;
  return analysis.hasHandles && effect.hasMoved && !effect.isAbsent &&
         effect.pushed.empty() && effect.to == automaton.entries.front() &&
         llvm::any_of(
             llvm::seq(analysis.property.events.size()), [&](size_t event) {
               return acceptor.step(acceptor.start(), EventId(event)).kind ==
                      Transition::Violates;
             });
}

static void reportEnded(Transfer &at, const Object &handle) {
  for (const Case &each : possibleCases(at, handle))
    if (hasEnded(at, handle, each.effect))
      at.report({.object = handle.identity,
                 .variant = handle.variant,
                 .effect = each.effect,
                 .guard = each.guard,
                 .text = "{} is handed to unseen code while it is {state}"});
}

void checkHandOver(Transfer &at, const Share &how) {
  Run &run = *at.run;
  if (at.tuple.objects.empty() || run.threads ||
      (how.ways & Share::Handed) == 0 || !run.terms[how.value].type.isPointer ||
      (how.receiver && run.program[how.receiver].inSystemHeader))
    return;
  if (const Object *found = at.tuple.find(identityOf(run.terms, how.value)))
    reportEnded(at, *found);
}

llvm::SmallSetVector<TermId, 4> contentsOf(Transfer &at, TermId value) {
  Terms &terms = at.run->terms;
  llvm::SmallSetVector<TermId, 4> reached;
  const auto addLeaves = [&](TermId term) {
    for (const TermId leaf : terms.leaves(term))
      if (terms[leaf].kind == Term::Handle || terms[leaf].isPrivate())
        reached.insert(leaf);
  };
  addLeaves(value);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Slot &slot : at.tuple.memory.all())
      if (terms.contains(terms.address(slot.address).base, reached[next]) &&
          terms[reached[next]].isPrivate()) {
        reached.insert(identityOf(terms, slot.value));
        addLeaves(slot.value);
        // A set holds a number as the place of a bit.
        addLeaves(slot.address);
      }
  return reached;
}

void checkContents(Transfer &at, TermId pointer) {
  if (at.tuple.objects.empty() || at.run->threads ||
      !at.run->terms[pointer].isPrivate())
    return;
  for (const TermId value : contentsOf(at, pointer))
    if (const Object *found = at.tuple.find(value))
      reportEnded(at, *found);
}

static void spread(Transfer &at, Share first, Doubt doubt, bool skipsFirst) {
  if (at.run->threads)
    return at.run->threads->share(at, first, doubt == Doubt::Blurred);
  Terms &terms = at.run->terms;
  llvm::SmallVector<Share, 4> pending{first};
  llvm::SmallVector<TermId, 4> seen;
  for (bool isFirst = true; !pending.empty(); isFirst = false) {
    Share how = pending.pop_back_val();
    const Names names = namesOf(terms, how.value);
    if (names.all.size() > 1 || names.isOpen)
      how.ways = Share::weakened(how.ways);
    for (const TermId name : names.all) {
      how.value = name;
      const TermId base = terms.address(name).base;
      const bool wasExposed = (at.tuple.waysOf(base) & Share::Exposed) != 0;
      if (!(isFirst && skipsFirst) || !terms[base].isPrivate())
        record(at, how);
      if (!(isFirst && skipsFirst))
        markObjects(at, how, doubt);
      checkLoan(at, how);
      if (terms[name].kind == Term::Handle) {
        at.tuple.hasLentHandle |= (how.ways & Share::Shown) != 0;
        at.tuple.hasFiledHandle |= isFiling(at, how);
      }
      const uint8_t inner = how.ways & ~(Share::Freed | Share::MaybeFreed);
      // What exposed storage holds is exposed already.
      if (inner == 0 || !terms[name].type.isPointer ||
          llvm::is_contained(seen, base) ||
          (inner == Share::Exposed && (wasExposed || !terms[base].isPrivate())))
        continue;
      seen.push_back(base);
      for (const Slot &slot : at.tuple.memory.all())
        if (slot.isWritten && terms.address(slot.address).base == base &&
            !terms.constantValue(slot.value))
          pending.push_back({slot.value, inner, how.receiver});
      for (const Region &region : at.tuple.regions)
        if (region.source && terms.address(region.address).base == base)
          pending.push_back(
              {region.source, Share::weakened(inner), how.receiver});
    }
  }
}

void share(Transfer &at, const Share &how) {
  if (how.ways == 0 || at.run->terms.constantValue(how.value))
    return;
  spread(at, how, Doubt::Handed, false);
  if ((how.ways & (Share::Freed | Share::MaybeFreed)) != 0)
    endBlock(at, how.value, (how.ways & Share::Freed) != 0);
}

void publish(Transfer &at, TermId value) {
  const Terms &terms = at.run->terms;
  if (llvm::any_of(terms.leaves(value),
                   [&](TermId leaf) { return terms[leaf].isPrivate(); }))
    share(at, {value, Share::Exposed});
}

void lose(Transfer &at, TermId value) {
  const Terms &terms = at.run->terms;
  if (terms.constantValue(value))
    return;
  constexpr uint8_t Ways = Share::Exposed | Share::Handed;
  if (!isComputed(terms, terms.address(value).base))
    return spread(at, {value, Ways}, Doubt::Blurred, false);
  for (const TermId leaf : terms.leaves(value))
    if (terms[leaf].isPrivate() || terms[leaf].kind == Term::Handle ||
        (terms[leaf].kind == Term::Input && terms[leaf].type.isPointer &&
         !terms.readsInitialMemory(value)))
      spread(at, {leaf, Ways}, Doubt::Blurred, false);
}

void loseContents(Transfer &at, TermId address) {
  spread(at, {address, Share::Exposed | Share::Handed}, Doubt::Blurred, true);
}

bool leadsTo(Transfer &at, TermId pointer, TermId identity) {
  Terms &terms = at.run->terms;
  llvm::SmallSetVector<TermId, 4> reached;
  bool meetsLost = false;
  const auto add = [&](TermId value) {
    const Names names = namesOf(terms, value);
    reached.set_union(names.all);
    meetsLost |= names.loss != Loss::None && !terms.isLasting(identity) &&
                 terms[value].type == terms[identity].type;
  };
  // Once its first place is written, only what is seen to hold it leads there.
  const Slot *home = terms[identity].kind == Term::Initial
                         ? at.tuple.memory.find(terms[identity].left)
                         : nullptr;
  const bool isAtHome = !home || !home->isWritten ||
                        namesOf(terms, home->value).loss != Loss::None;
  add(pointer);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (terms.address(reached[next]).base == identity ||
        reached[next] == identity ||
        (isAtHome && isOrHolds(terms, reached[next], identity)))
      return true;
    for (const Slot &slot : at.tuple.memory.all())
      if (terms.address(slot.address).base == terms.address(reached[next]).base)
        add(slot.value);
  }
  return meetsLost;
}

bool isHiddenHandle(const Transfer &at, TermId identity,
                    llvm::ArrayRef<TermId> arguments) {
  const Terms &terms = at.run->terms;
  const auto holdsIt = [&](TermId value) {
    return llvm::is_contained(terms.leaves(value), identity);
  };
  return terms[identity].kind == Term::Handle &&
         at.tuple.waysOf(identity) == 0 && llvm::none_of(arguments, holdsIt) &&
         llvm::none_of(at.tuple.memory.all(),
                       [&](const Slot &slot) { return holdsIt(slot.value); });
}

} // namespace pathverify
