#include "engine/Distance.h"

#include "constraints/Values.h"

namespace pathverify {

/// What each kind of difference costs. Only their order matters.
constexpr unsigned FactCost = 1, ValueCost = 4, ConstantCost = 8,
                   EffectCost = 64, ObjectCost = 1024;
constexpr size_t MaxAccessorNodes = 32;

static bool isMentioned(const Terms &terms, const Tuple &tuple, TermId leaf) {
  return llvm::any_of(
      llvm::concat<const Slot>(tuple.variables.all(), tuple.memory.all()),
      [&](const Slot &slot) {
        return llvm::is_contained(terms.leaves(slot.value), leaf);
      });
}

/// Whether it is a function, an object, or the way to one that has begun.
static bool isPrecious(Run &run, const Tuple &tuple, TermId value) {
  const Terms &terms = run.terms;
  const TermId base = terms.address(terms.unconverted(value)).base;
  const Term::Kind kind = terms[base].kind;
  if (kind == Term::Function || kind == Term::Handle)
    return true;
  if (kind == Term::Constant || tuple.objects.empty())
    return false;
  return (terms[base].isPrivate() && run.isWay(base)) ||
         llvm::any_of(tuple.objects, [&](const Object &object) {
           return !object.isNeutral() && !terms.isLasting(object.identity) &&
                  terms[base].isPrivate() &&
                  terms.address(object.identity).base == base;
         });
}

/// Whether it points at a fixed place inside something that the caller knows.
static bool isMember(const Terms &terms, TermId value) {
  const Address place = terms.address(value);
  return place.offset != 0 && !place.hasIndex() && terms.isLasting(value);
}

/// Whether a join can give both one name, and lose nothing.
static bool isRenaming(const Terms &terms, TermId made, TermId other,
                       const Tuple &others) {
  const Term::Kind kind = terms[made].kind;
  return (kind == Term::Handle || kind == Term::Allocation) &&
         (isNothing(terms, other) || terms[other].kind == kind) &&
         !isMentioned(terms, others, made);
}

namespace {

struct Measurer {
  /// Which member an accessor gives may decide what a wrapper locks.
  bool mayPickMember(CellId cell) const {
    const Body &body = run.program.body(run.root.function);
    return cell && !isFlag && body.nodes.size() <= MaxAccessorNodes &&
           (run.hasEvents || cell == body.result);
  }

  /// Among numbers, a zero is an object too.
  bool isZeroed(const Slot &slot, const Tuple &other) const {
    const Terms &terms = run.terms;
    return !terms[slot.value].type.isPointer &&
           llvm::any_of(other.regions, [&](const Region &region) {
             return region.kind == Region::Zeros &&
                    region.address == terms.address(slot.address).base;
           });
  }

  void compare(const Slot *mine, const Slot *theirs) {
    Terms &terms = run.terms;
    if (!mine || !theirs) {
      const Slot &slot = mine ? *mine : *theirs;
      const Term::Kind holder = terms[rootOf(terms, slot.address)].kind;
      distance.cost += slot.isWritten ? ValueCost : 0;
      distance.movesObjects |=
          (holder != Term::Allocation ||
           isZeroed(slot, mine ? second : first)) &&
          slot.isWritten && isPrecious(run, mine ? first : second, slot.value);
      return;
    }
    const TermId x = mine->value;
    const TermId y = theirs->value;
    if (x == y || (!mine->isWritten && !theirs->isWritten))
      return;
    if (isPrecious(run, first, x) || isPrecious(run, second, y)) {
      const bool isFree =
          isRenaming(terms, x, y, second)
              ? isNothing(terms, y) || isRenaming(terms, y, x, first)
              : isNothing(terms, x) && isRenaming(terms, y, x, first);
      distance.movesObjects |= !isFree;
    }
    distance.movesObjects |=
        (isMember(terms, x) || isMember(terms, y)) && mayPickMember(mine->cell);
    const auto p = terms.constantValue(x);
    const auto q = terms.constantValue(y);
    const auto isBlank = [&](const Tuple &tuple, TermId value) {
      return terms[value].kind == Term::Symbol && !tuple.facts.recorded(value);
    };
    distance.cost += p || q                                    ? ConstantCost
                     : isBlank(first, x) && isBlank(second, y) ? FactCost
                                                               : ValueCost;
    if (isFlag && p && q)
      distance.differsInFlag |= !mine->cell || (run.program[mine->cell].inMemory
                                                    ? *p == 0 || *q == 0
                                                    : isFlag(mine->cell));
  }

  void compare(const Memory &mine, const Memory &theirs) {
    if (mine.all().data() == theirs.all().data())
      return;
    const Slot *x = mine.all().begin();
    const Slot *y = theirs.all().begin();
    while (x != mine.all().end() || y != theirs.all().end()) {
      const bool takesX = x != mine.all().end() &&
                          (y == theirs.all().end() || x->address <= y->address);
      const bool takesY = y != theirs.all().end() &&
                          (x == mine.all().end() || y->address <= x->address);
      compare(takesX ? x++ : nullptr, takesY ? y++ : nullptr);
    }
  }

  void compareFacts() {
    unsigned differing = 0;
    for (const Fact &fact : first.facts.all())
      if (const ValueSet *other = second.facts.recorded(fact.term);
          !other || *other != fact.values) {
        ++differing;
        // What a loop cannot change may decide what it starts with.
        distance.differsInEffect |= isFlag && other &&
                                    run.notes.has(Notes::UsesStack) &&
                                    run.terms.isStable(fact.term) &&
                                    !run.terms.readsInitialMemory(fact.term) &&
                                    (*other & fact.values).empty();
      }
    for (const Fact &fact : second.facts.all())
      differing += first.facts.recorded(fact.term) ? 0 : 1;
    // The union of two ranges is exact.
    if (differing > 1 || distance.cost != 0)
      distance.cost += differing * FactCost;
  }

  void compareObjects(const Tuple &mine, const Tuple &theirs) {
    for (const Object &object : mine.objects) {
      const Object *other = theirs.find(object.identity);
      const auto areAlike = [&](const Case &x, const Case &y) {
        return isFlag ? x.effect.hasShapeOf(y.effect) : x.effect == y.effect;
      };
      // A handle that the other has under another name is like that.
      if (!other && run.terms[object.identity].kind == Term::Handle)
        other = llvm::find_if(theirs.objects, [&](const Object &one) {
          return run.terms.shape(one.identity) ==
                 run.terms.shape(object.identity);
        });
      other = other == theirs.objects.end() ? nullptr : other;
      if (!object.isNeutral())
        distance.differsInEffect |=
            !other || !std::ranges::equal(object.cases, other->cases, areAlike);
      if (other && !object.isNeutral() && other->cases != object.cases)
        distance.cost += FactCost;
    }
  }

  Run &run;
  const Tuple &first, &second;
  llvm::function_ref<bool(CellId)> isFlag;
  Distance distance;
};

} // namespace

Distance distanceBetween(Run &run, const Tuple &first, const Tuple &second,
                         llvm::function_ref<bool(CellId)> isFlag) {
  if (first.exception != second.exception || first.isAbrupt != second.isAbrupt)
    return {.isInfinite = true};
  Measurer measurer{run, first, second, isFlag};
  measurer.compare(first.variables, second.variables);
  measurer.compare(first.memory, second.memory);
  Distance &distance = measurer.distance;
  if (run.precision != Precision::Coarse) {
    measurer.compareObjects(first, second);
    measurer.compareObjects(second, first);
    const auto isKnown = [](const Tuple &mine, const Tuple &theirs) {
      return llvm::all_of(mine.shares, [&](const Share &one) {
        return (one.ways & ~theirs.waysOf(one.value) & ~Share::Exposed) == 0;
      });
    };
    if (!isKnown(first, second) || !isKnown(second, first) ||
        first.regions.size() != second.regions.size())
      distance.cost += ValueCost;
    distance.cost += distance.differsInEffect ? EffectCost : 0;
    measurer.compareFacts();
  }
  distance.cost += distance.movesObjects ? ObjectCost : 0;
  return distance;
}

} // namespace pathverify
