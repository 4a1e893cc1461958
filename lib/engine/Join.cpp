#include "engine/Join.h"

#include "constraints/TermSet.h"
#include "engine/Invariants.h"
#include "transfer/Accesses.h"
#include "transfer/Lifetimes.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"

namespace pathverify {

/// From these rounds on, a loop's pointers get no deeper names, its ranges are
/// all opened, and its automaton is taken to have no end of configurations.
constexpr unsigned FoldRound = 1, OpenRound = 3, UnboundedRound = 6;

namespace {

/// One of the two tuples, on its way to having the other's values.
struct Side {
  /// A joined value, and what it is on this side.
  struct Link {
    TermId joined, value;
    /// Not needed if `value` has been renamed to `joined`.
    bool isEquation = true;
    Names names;
  };

  Transfer at;
  Substitution renamed = Substitution();
  llvm::SmallVector<Link, 4> links;
};

class Joiner {
public:
  Joiner(Transfer first, Tuple second, const Widening &widening)
      : run(*first.run), terms(run.terms), widening(widening),
        b{Transfer(run, *first.frame, first.node, std::move(second), 0)},
        a{std::move(first)} {}

  Tuple join() {
    if (run.hasEvents && a.at.tuple.memory != b.at.tuple.memory)
      for (Side *side : {&a, &b})
        keepCopiedReads(side->at);
    while (unify())
      continue;
    followJoinedPointers();
    if (completeSlots())
      while (unify())
        continue;
    Tuple &joined = a.at.tuple;
    Relations relations;
    if (isCounted || widening.movesStack || !joined.relations.empty() ||
        !b.at.tuple.relations.empty())
      relations = joinRelations();
    const size_t slots =
        std::max(joined.memory.all().size(), b.at.tuple.memory.all().size());
    joinFlags(joined.memory, b.at.tuple.memory);
    joinRegions();
    joinShares();
    joined.changed.insert(b.at.tuple.changed);
    joined.lost.insert(b.at.tuple.lost);
    joined.isCounting &= b.at.tuple.isCounting;
    joined.hasLentHandle |= b.at.tuple.hasLentHandle;
    joined.hasFiledHandle |= b.at.tuple.hasFiledHandle;
    joined.hasSwept |= b.at.tuple.hasSwept;
    joined.hasAcquired |= b.at.tuple.hasAcquired;
    joined.hasFailure |= b.at.tuple.hasFailure;
    const Facts facts =
        joinFacts(linked(a, joined.facts), linked(b, b.at.tuple.facts));
    joinObjects(facts);
    joined.facts = facts;
    joined.relations = std::move(relations);
    if (!a.links.empty() || !b.links.empty() ||
        (widening.round && joined.memory.all().size() < slots))
      collect(numbered(a));
    return std::move(joined);
  }

private:
  /// Both sides make leaves, and must not make the same.
  Transfer &numbered(Side &side) {
    side.at.ordinal = run.nextOrdinal;
    return side.at;
  }

  struct Difference {
    bool isVariable;
    TermId address, first, second;
  };

  void pin(TermId term) {
    for (const TermId leaf : terms.leaves(term))
      pinned.insert(leaf);
  }

  void compare(bool isVariable, llvm::SmallVectorImpl<Difference> &found) {
    const Memory &first = isVariable ? a.at.tuple.variables : a.at.tuple.memory;
    const Memory &second =
        isVariable ? b.at.tuple.variables : b.at.tuple.memory;
    const Slot *other = second.all().begin();
    for (const Slot &slot : first.all()) {
      while (other != second.all().end() && other->address < slot.address)
        ++other;
      if (other == second.all().end() || other->address != slot.address)
        continue;
      pin(slot.address);
      if (slot.value == other->value)
        pin(slot.value);
      else if (slot.isWritten || other->isWritten)
        found.push_back({isVariable, slot.address, slot.value, other->value});
    }
  }

  /// Gives the slots that both have the same values. True if that renamed
  /// something, so that more addresses may now be alike.
  bool unify() {
    llvm::SmallVector<Difference, 8> differences;
    pinned.clear();
    compare(true, differences);
    compare(false, differences);
    const auto counts = differingCounts();
    if (differences.empty() && counts.empty())
      return false;
    for (const Difference &each : differences) {
      pinForeignNames(a, each.first, each.second);
      pinForeignNames(b, each.second, each.first);
    }
    // Whole values come before those that are made from them.
    llvm::SmallVector<TermId, 8> values(differences.size());
    for (const bool isWhole : {true, false})
      for (const auto [each, value] : llvm::zip(differences, values))
        if (isWhole == (tagOf(terms, each.first) || tagOf(terms, each.second)))
          value = merge(each.first, each.second);
    llvm::SmallVector<TermId> joinedCounts;
    for (const auto &[first, second] : counts)
      joinedCounts.push_back(merge(first, second));
    const bool isRenamed = !a.renamed.empty() || !b.renamed.empty();
    for (Side *side : {&a, &b}) {
      rename(*side);
      for (const auto [each, value] : llvm::zip(differences, values)) {
        Memory &memory =
            each.isVariable ? side->at.tuple.variables : side->at.tuple.memory;
        Slot slot = *memory.find(each.address);
        slot.value = value;
        memory.put(slot);
      }
      setCounts(*side, joinedCounts);
    }
    merged.clear();
    return isRenamed;
  }

  void rename(Side &side) {
    // What the other side's name meant here gets a name of its own.
    for (const TermId leaf : &side == &a ? takenFromB : takenFromA) {
      Term other = terms[leaf];
      other.ordinal = run.nextOrdinal++;
      side.renamed.try_emplace(leaf, terms.leaf(other));
    }
    (&side == &a ? takenFromB : takenFromA).clear();
    if (side.renamed.empty())
      return;
    bool renamesLasting = false;
    uint64_t sketch = 0;
    for (const TermId renamed : llvm::make_first_range(side.renamed)) {
      renamesLasting |= terms.isLasting(renamed);
      sketch |= terms.sketch(renamed);
    }
    const auto map = [&](TermId term) {
      return terms.leaves(term).empty() ||
                     (!renamesLasting && terms.isLasting(term))
                 ? term
                 : terms.substitute(term, side.renamed, sketch);
    };
    side.at.tuple.mapTerms(map);
    for (Side::Link &link : side.links)
      link.value = map(link.value);
    side.renamed.clear();
  }

  /// The counts that differ in objects with one case of one shape.
  llvm::SmallVector<std::pair<TermId, TermId>> differingCounts() {
    llvm::SmallVector<std::pair<TermId, TermId>> counts;
    countPlaces.clear();
    if (run.precision == Precision::Coarse)
      return counts;
    for (const Object &object : a.at.tuple.objects) {
      const Object *other = b.at.tuple.find(object.identity);
      if (!other || object.cases.size() != 1 || other->cases.size() != 1)
        continue;
      const Effect &first = object.cases.begin()->effect;
      const Effect &second = other->cases.begin()->effect;
      if (!first.hasShapeOf(second))
        continue;
      size_t index = 0;
      for (const auto &[mine, theirs] : llvm::zip(
               llvm::concat<const Symbols>(first.popped, first.pushed),
               llvm::concat<const Symbols>(second.popped, second.pushed))) {
        if (mine.count == theirs.count) {
          pin(mine.count);
        } else {
          pin(object.identity);
          counts.emplace_back(mine.count, theirs.count);
          countPlaces.emplace_back(object.identity, index);
        }
        ++index;
      }
    }
    isCounted |= !counts.empty();
    return counts;
  }

  void setCounts(Side &side, llvm::ArrayRef<TermId> counts) {
    for (const auto &[place, count] : llvm::zip(countPlaces, counts)) {
      Object object = *side.at.tuple.find(place.first);
      Effect &effect = object.cases.edit().front().effect;
      (place.second < effect.popped.size()
           ? effect.popped[place.second]
           : effect.pushed[place.second - effect.popped.size()])
          .count = count;
      side.at.tuple.put(std::move(object));
      depths.push_back(count);
    }
  }

  /// Whether the value is one unknown that nothing else ties to the other side.
  bool isFree(const Side &side, TermId value) const {
    if (side.renamed.contains(value) ||
        llvm::is_contained(&side == &a ? takenFromA : takenFromB,
                           tagOf(terms, value)))
      return false;
    if (const TermId tag = tagOf(terms, value))
      return !pinned.contains(tag);
    return terms[value].kind == Term::Initial && !terms.isLasting(value) &&
           aliasesOf(terms, value).empty() &&
           llvm::none_of(terms.leaves(value),
                         [&](TermId leaf) { return pinned.contains(leaf); }) &&
           !terms.isLasting(rootOf(terms, value));
  }

  static bool isMade(const Term &term) {
    return term.kind == Term::Handle || term.kind == Term::Allocation;
  }

  /// A value from unseen code keeps its name if it has a second holder, or a
  /// state that joining `value` with `other` would leave behind.
  void pinForeignNames(const Side &side, TermId value, TermId other) {
    const Tuple &tuple = side.at.tuple;
    if (!run.hasEvents || terms.isLasting(value) ||
        !(terms[value].type.isPointer || run.analysis.hasHandles))
      return;
    // A later join would keep the names in a list, but not the list's own.
    const bool meetsName =
        terms[other].kind != Term::Symbol && !namesOf(terms, other).all.empty();
    for (const TermId name : namesOf(terms, value).all) {
      const auto isMoved = [&](const Object &object) {
        return terms.contains(object.identity, name) && !object.isNeutral();
      };
      const auto holds = [&](const Slot &slot) {
        return mayName(terms, slot.value, name);
      };
      if (terms[rootOf(terms, name)].kind == Term::Symbol &&
          (((name != value || meetsName) &&
            llvm::any_of(tuple.objects, isMoved)) ||
           llvm::count_if(tuple.variables.all(), holds) +
                   llvm::count_if(tuple.memory.all(), holds) >
               1))
        pin(name);
    }
  }

  /// The names that the joined value has to allow for on one side.
  Names namesOn(Side &side, TermId value) {
    Names names;
    const Names all = namesOf(terms, value);
    names.isOpen = all.isOpen;
    names.loss = all.loss;
    for (const TermId name : all.all) {
      const Term &base = terms[terms.address(name).base];
      if (!run.analysis.followsTexts && base.kind == Term::Global &&
          run.program[base.cell()].isConstant &&
          run.program[base.cell()].type.bits == 8) {
        names.isOpen = true;
        continue;
      }
      const bool survives = llvm::all_of(terms.leaves(name), [&](TermId leaf) {
        return terms[leaf].kind < Term::Symbol || terms[leaf].isPrivate() ||
               terms[leaf].kind == Term::Handle || pinned.contains(leaf);
      });
      if (!survives && side.renamed.contains(terms.address(name).base))
        names.add(terms, terms.substitute(name, side.renamed));
      else if (survives)
        names.add(terms, name);
      else if (const TermId rest = withoutIndices(
                   terms, name,
                   [&](TermId leaf) { return !pinned.contains(leaf); });
               terms.isLasting(rest))
        names.add(terms, rest);
      else
        names.isOpen = true;
    }
    return names;
  }

  /// Makes `value` be `joined` on one side.
  void link(Side &side, TermId value, TermId joined, Names names = {}) {
    const bool renames = isFree(side, value) &&
                         terms[value].type == terms[joined].type &&
                         (!isMade(terms[value]) || isMade(terms[joined]));
    if (renames)
      side.renamed[value] = joined;
    side.links.push_back({joined, value, !renames, std::move(names)});
    if (!renames && !terms.constantValue(value) && &side == &b)
      growing.push_back(joined);
  }

  /// Lets a free value of one side stand for both.
  TermId adopt(Side &owner, TermId value, TermId other, Names names = {}) {
    link(&owner == &a ? b : a, other, value, std::move(names));
    (&owner == &a ? takenFromA : takenFromB).push_back(tagOf(terms, value));
    return value;
  }

  TermId merge(TermId first, TermId second) {
    second = terms.convert(second, terms[first].type);
    if (first == second)
      return first;
    if (const TermId known = merged.lookup({first, second}))
      return known;
    run.notes.set(Notes::IsInexact);
    const TermId joined = mergeAnew(first, second);
    return merged[{first, second}] = joined;
  }

  TermId mergeAnew(TermId first, TermId second) {
    const ScalarType type = terms[first].type;
    const Address x = terms.address(resolve(terms, first));
    const Address y = terms.address(resolve(terms, second));
    // What has become one unknown in a loop is not taken apart again.
    const bool isSettled = widening.round.value_or(0) >= OpenRound &&
                           isFree(a, first) && !isMade(terms[first]);
    // Two members stay two names; a pointer that walks gets an index.
    const bool walks = widening.round || x.hasIndex() || y.hasIndex();
    if (type.isPointer && !isSettled && walks && x.base == y.base &&
        !terms.constantValue(x.base) &&
        (x.stem != y.stem || x.offset != y.offset) &&
        terms.address(first).base == terms.address(second).base) {
      const TermId base = terms.address(first).base;
      pin(base);
      return terms.binary(Op::Add, base,
                          merge(terms.offsetOf(first), terms.offsetOf(second)));
    }
    const auto standsFor = [&](Side &owner, TermId made, TermId other) {
      return isMade(terms[made]) && isFree(owner, made) &&
             (isNothing(terms, other) ||
              (terms[other].kind == terms[made].kind &&
               isFree(&owner == &a ? b : a, other)));
    };
    if (standsFor(a, first, second))
      return adopt(a, first, second);
    if (standsFor(b, second, first))
      return adopt(b, second, first);
    const auto isStaleOf = [&](TermId stale, TermId other) {
      return terms.is(stale, Form::Stale) &&
             terms[stale].left ==
                 (terms.is(other, Form::Stale) ? terms[other].left : other);
    };
    // The object goes on by the name that it has, so that is not renamed.
    for (const auto &[stale, other] :
         {std::pair(first, second), {second, first}})
      if (terms.is(stale, Form::Stale) && terms[stale].left == other)
        pin(other);
    if (isStaleOf(first, second) && isFree(a, first))
      return adopt(a, first, second);
    if (isStaleOf(second, first) && isFree(b, second))
      return adopt(b, second, first);

    Names ofFirst = namesOn(a, first);
    Names ofSecond = namesOn(b, second);
    if (widening.round.value_or(0) >= FoldRound)
      foldDeeperNames(ofSecond, ofFirst);
    Names both = ofFirst;
    both.isOpen |= ofSecond.isOpen;
    both.loss = std::max(both.loss, ofSecond.loss);
    for (const TermId name : ofSecond.all)
      both.add(terms, name);
    const Loss loss = terms.hasGuess(first) || terms.hasGuess(second)
                          ? Loss::Limit
                          : Loss::Joined;
    if (const TermId tag = tagOf(terms, first);
        tag && isFree(a, first) &&
        (terms[tag].loss != Loss::Unset || terms[second].loss == Loss::Unset) &&
        (terms[tag].loss >= Loss::Index || loss == Loss::Joined) &&
        (terms[tag].kind == Term::Lost ||
         (terms[tag].kind == Term::Symbol &&
          both.valueWith(terms, tag) == first))) {
      if (terms[tag].kind == Term::Lost)
        loseAll(b, ofSecond);
      return adopt(a, first, second, std::move(ofSecond));
    }
    const TermId joined =
        both.valueWith(terms, numbered(a).fresh(Term::Symbol, type, loss));
    if (terms[joined].kind == Term::Lost) {
      loseAll(a, ofFirst);
      loseAll(b, ofSecond);
    }
    link(a, first, joined, std::move(ofFirst));
    link(b, second, joined, std::move(ofSecond));
    return joined;
  }

  /// The turns of one loop are taken to reach different nodes of a list.
  void foldDeeperNames(Names &names, const Names &earlier) const {
    llvm::erase_if(names.all, [&](TermId name) {
      const bool isFurther =
          !llvm::is_contained(earlier.all, name) &&
          llvm::any_of(earlier.all, [&](TermId known) {
            return loadsIn(terms, known) != 0 &&
                   loadsIn(terms, name) > loadsIn(terms, known) &&
                   terms.contains(name, known);
          });
      names.isOpen |= isFurther;
      return isFurther;
    });
  }

  void loseAll(Side &side, const Names &names) {
    for (const TermId name : names.all)
      lose(numbered(side), name);
  }

  /// Whether the block that `address` lies in exists on a side.
  bool knows(const Side &side, TermId address) const {
    const TermId root = rootOf(terms, address);
    if (terms.isLasting(root) || terms[root].kind == Term::Local)
      return true;
    const auto holds = [&](const Slot &slot) {
      return llvm::is_contained(terms.leaves(slot.value), tagOf(terms, root));
    };
    return llvm::none_of(side.links,
                         [&](const Side::Link &link) {
                           return link.joined == root &&
                                  isNothing(terms, link.value);
                         }) &&
           (!isMade(terms[root]) ||
            llvm::none_of(
                side.links,
                [&](const Side::Link &link) {
                  return llvm::is_contained(terms.leaves(link.joined), root) &&
                         !llvm::is_contained(terms.leaves(link.value), root);
                })) &&
           (llvm::any_of(side.at.tuple.variables.all(), holds) ||
            llvm::any_of(side.at.tuple.memory.all(), holds));
  }

  /// `address` as it is on one side, if its base has just been joined.
  TermId addressOn(const Side &side, TermId address) {
    const TermId base = terms.address(address).base;
    for (const Side::Link &link : side.links)
      if (link.isEquation && link.joined == base)
        return terms.replace(address, base, link.value);
    return address;
  }

  /// A pointer to a link of a list takes with it what was written there, as in
  /// `*p = n->next` beside `p = &n->next`.
  void followJoinedPointers() {
    for (Side *side : {&a, &b})
      for (const Side::Link &link : side->links) {
        Memory &memory = side->at.tuple.memory;
        if (const Slot *slot =
                link.isEquation && terms.is(link.joined, Form::Among)
                    ? memory.find(link.value)
                    : nullptr;
            slot && slot->isWritten && terms[slot->value].type.isPointer &&
            run.program[slot->cell].kind == Cell::Pointee &&
            !memory.find(link.joined))
          memory.put(
              {link.joined, slot->value, slot->cell, true, slot->isStale});
      }
  }

  /// Gives each side the slots that only the other has. True if values may now
  /// differ.
  bool completeSlots() {
    bool differs = false;
    for (const bool isVariable : {true, false}) {
      const auto memoryOf = [&](Side &side) -> Memory & {
        return isVariable ? side.at.tuple.variables : side.at.tuple.memory;
      };
      if (memoryOf(a).all().data() == memoryOf(b).all().data())
        continue;
      llvm::SmallVector<std::pair<Side *, Slot>, 8> added;
      for (const auto &[side, other] : {std::pair(&a, &b), std::pair(&b, &a)})
        for (Slot slot : memoryOf(*side).all()) {
          if (!slot.isWritten || memoryOf(*other).find(slot.address))
            continue;
          if (isVariable || knows(*other, slot.address)) {
            const ScalarType type = terms[slot.value].type;
            slot.value = terms.convert(read(numbered(*other),
                                            addressOn(*other, slot.address),
                                            slot.cell, type),
                                       type);
            slot.isStale = false;
            differs = true;
          }
          added.emplace_back(other, slot);
        }
      for (const auto &[side, slot] : added)
        memoryOf(*side).put(slot);
    }
    return differs;
  }

  /// Also drops what was only read, unless both sides read the same.
  static void joinFlags(Memory &joined, const Memory &other) {
    if (joined == other)
      return;
    joined.erase([&](const Slot &slot) {
      const Slot *theirs = other.find(slot.address);
      return !theirs || theirs->value != slot.value;
    });
    for (size_t index = 0; index < joined.all().size(); ++index) {
      Slot slot = joined.all()[index];
      const Slot &theirs = *other.find(slot.address);
      slot.isWritten |= theirs.isWritten;
      slot.isStale |= theirs.isStale;
      if (slot != joined.all()[index])
        joined.edit()[index] = slot;
    }
  }

  void joinRegions() {
    if (a.at.tuple.regions == b.at.tuple.regions)
      return;
    const auto isAlike = [](const Region &x, const Region &y) {
      return std::tie(x.address, x.bytes, x.kind, x.source) ==
             std::tie(y.address, y.bytes, y.kind, y.source);
    };
    std::vector<Region> joined;
    const auto add = [&](Region region, const Side &other) {
      const auto *same =
          llvm::find_if(other.at.tuple.regions, [&](const Region &one) {
            return isAlike(one, region);
          });
      if (same != other.at.tuple.regions.end()) {
        region.isStale |= same->isStale;
      } else if (knows(other, region.address) &&
                 region.kind != Region::Changed) {
        run.notes.set(Notes::IsInexact);
        region = {region.address, region.bytes,
                  region.kind == Region::Fresh ? Region::Changed
                                               : Region::Lost};
      }
      if (llvm::none_of(
              joined, [&](const Region &one) { return isAlike(one, region); }))
        joined.push_back(region);
    };
    for (const Region &region : a.at.tuple.regions)
      add(region, b);
    for (const Region &region : b.at.tuple.regions)
      add(region, a);
    a.at.tuple.regions = {};
    a.at.tuple.regions.edit() = std::move(joined);
  }

  void joinShares() {
    if (a.at.tuple.shares == b.at.tuple.shares)
      return;
    Tuple joined;
    for (const auto &[side, other] : {std::pair(&a, &b), std::pair(&b, &a)})
      for (Share one : side->at.tuple.shares) {
        const uint8_t both = one.ways & other->at.tuple.waysOf(one.value);
        if (both != one.ways && knows(*other, one.value)) {
          run.notes.set(Notes::IsInexact,
                        (one.ways & ~both & ~Share::Exposed) != 0);
          one.ways = both | Share::weakened(one.ways & ~both);
        }
        joined.addShare(one);
      }
    a.at.tuple.shares = std::move(joined.shares);
  }

  /// `facts`, and what they say of the joined values.
  Facts linked(const Side &side, Facts facts) {
    const Facts known = facts;
    const bool hasObjects =
        !a.at.tuple.objects.empty() || !b.at.tuple.objects.empty();
    for (const Side::Link &link : side.links) {
      if (link.isEquation)
        if (const ValueSet values = known.valuesOf(terms, link.value);
            values != ValueSet::allOf(terms[link.joined].type) &&
            !values.empty())
          facts.put(link.joined, values);
      if (!hasObjects || !terms.is(link.joined, Form::Among))
        continue;
      for (TermId list = terms[link.joined].left; list;
           list = terms[list].right) {
        const TermId name = terms[list].left;
        const auto is = [&](TermId value) {
          return terms.make(Form::Is, value, name, ScalarType::boolean());
        };
        if (!llvm::is_contained(link.names.all, name))
          facts.put(is(link.joined), ValueSet::only(0));
        else if (link.names.all.size() == 1 && !link.names.isOpen)
          facts.put(is(link.joined), ValueSet::only(1));
        else if (const ValueSet *values = known.recorded(is(link.value)))
          facts.put(is(link.joined), *values);
      }
    }
    return facts;
  }

  Facts joinFacts(const Facts &first, const Facts &second) {
    if (!widening.round)
      return first.join(terms, second);
    return first.join(terms, second, [&](TermId term) {
      return *widening.round >= OpenRound || llvm::is_contained(growing, term);
    });
  }

  Relations joinRelations() {
    constexpr size_t StepsPerElimination = 16;
    run.steps += StepsPerElimination;
    const auto relationsOn = [&](const Side &side) {
      llvm::SmallVector<std::pair<TermId, TermId>> equations;
      for (const Side::Link &link : side.links)
        if (link.isEquation)
          equations.emplace_back(link.joined, link.value);
      return invariantsOf(terms, side.at.tuple, equations, depths,
                          widening.bounds,
                          &side == &a && (!a.links.empty() || !widening.round));
    };
    const Relations first = relationsOn(a);
    const Relations second = relationsOn(b);
    run.steps += first.size() * second.size() / 8;
    return a.links.empty() && second.implies(a.at.tuple.relations)
               ? a.at.tuple.relations
               : first.widenedBy(second);
  }

  Object objectOn(Side &side, const Object &like) {
    if (const Object *own = side.at.tuple.find(like.identity))
      return *own;
    Object object = unmetObject(run, like.identity);
    object.variant = like.variant;
    if (terms[rootOf(terms, like.identity)].kind == Term::Allocation &&
        !knows(side, like.identity))
      object.cases.edit().front().effect = {.isAbsent = true};
    return object;
  }

  /// Whether the sides differ in what they know of one of its guards. If not,
  /// each case is as possible on both, and can learn nothing from either.
  bool isToldApart(const Object &object) const {
    const auto isSameOnBoth = [&](const Fact &fact) {
      return a.at.tuple.facts.valuesOf(terms, fact.term) ==
             b.at.tuple.facts.valuesOf(terms, fact.term);
    };
    return llvm::any_of(object.cases, [&](const Case &each) {
      return !llvm::all_of(each.guard.all(), isSameOnBoth);
    });
  }

  Object joinObject(const Object &like, const Facts &facts) {
    Object first = objectOn(a, like);
    const Object second = objectOn(b, like);
    const bool isPlain = (first.isNeutral() && second.isNeutral()) ||
                         (first.cases == second.cases && !isToldApart(first));
    const auto casesOn = [&](Side &side, const Object &object) {
      if (isPlain) {
        chargeForGuards(side.at, object);
        return Cases(object.cases.all());
      }
      Cases cases = possibleCases(side.at, object);
      for (Case &each : cases)
        each.guard = linked(side, each.guard);
      return cases;
    };
    Cases cases = casesOn(a, first);
    const bool isFinite =
        run.analysis.automaton(like.variant).acceptor->power() ==
        Acceptor::Power::Finite;
    const bool isPushdown =
        run.analysis.automaton(like.variant).pushdown != nullptr;
    for (Case &each : casesOn(b, second)) {
      auto *same = llvm::find_if(
          cases, [&](const Case &one) { return one.effect == each.effect; });
      // Only a stack can grow for ever.
      const auto hasSameStack = [&](const Case &one) {
        return isPushdown && one.effect.popped == each.effect.popped &&
               one.effect.pushed == each.effect.pushed;
      };
      if (same != cases.end())
        same->guard = joinFacts(same->guard, each.guard);
      else if (isFinite || llvm::any_of(cases, hasSameStack) ||
               widening.round.value_or(0) < (run.precision == Precision::Coarse
                                                 ? OpenRound
                                                 : UnboundedRound))
        cases.push_back(std::move(each));
      else {
        run.notes.set(Notes::IsInexact);
        b.at.report({.object = like.identity,
                     .variant = like.variant,
                     .effect = each.effect,
                     .guard = each.guard,
                     .text =
                         "each turn of a loop or a recursion leaves {} in a "
                         "new state",
                     .isUnbounded = true});
      }
    }
    for (Case &each : cases)
      each.guard = each.guard.without(facts);
    shortenGuards(run, cases);
    const Automaton &automaton = run.analysis.automaton(like.variant);
    const bool wasRefuted =
        isRefuted(automaton, first) || isRefuted(automaton, second);
    first.refuted |= second.refuted;
    if (!wasRefuted && isRefuted(automaton, first))
      a.at.report({.kind = Finding::BadEvent,
                   .name = run.spellings.lookup(like.identity)});
    first.setCases(std::move(cases), run.precision != Precision::Coarse);
    return first;
  }

  void joinObjects(const Facts &facts) {
    llvm::SmallVector<Object, 4> joined;
    for (const Object &object : a.at.tuple.objects)
      if (const Object *other = b.at.tuple.find(object.identity);
          !other || *other != object || !object.isNeutral())
        joined.push_back(joinObject(object, facts));
    for (const Object &object : b.at.tuple.objects)
      if (!a.at.tuple.find(object.identity))
        joined.push_back(joinObject(object, facts));
    for (Object &object : joined)
      a.at.tuple.put(std::move(object));
  }

  Run &run;
  Terms &terms;
  const Widening &widening;
  Side b, a;
  /// The leaves of what both sides have in common.
  TermSet pinned{terms};
  llvm::SmallDenseMap<std::pair<TermId, TermId>, TermId, 8> merged;
  /// The tags of the values that stand for both sides.
  llvm::SmallVector<TermId, 4> takenFromA, takenFromB;
  /// The joined values that the second side has computed.
  llvm::SmallVector<TermId, 4> growing;
  llvm::SmallVector<std::pair<TermId, size_t>, 2> countPlaces;
  llvm::SmallVector<TermId, 2> depths;
  bool isCounted = false;
};

} // namespace

Tuple join(Transfer first, Tuple second, const Widening &widening) {
  if (first.tuple == second)
    return second;
  return Joiner(std::move(first), std::move(second), widening).join();
}

} // namespace pathverify
