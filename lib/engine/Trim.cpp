#include "engine/Trim.h"

#include "transfer/Accesses.h"
#include "transfer/Sharing.h"

namespace pathverify {

constexpr size_t MaxFacts = 24, MaxRegions = 12, MaxReadSlots = 12,
                 MaxCoarseIntervals = 4;

/// The higher, the sooner a slot goes.
static unsigned rankOf(Transfer &at, const Slot &slot) {
  Terms &terms = at.run->terms;
  if (at.run->isWay(slot.value) || at.run->isWay(slot.address) ||
      at.run->program[slot.cell].isHidden)
    return 0;
  const bool isName = !terms.constantValue(slot.value) &&
                      !namesOf(terms, slot.value).all.empty();
  return 1 + loadsIn(terms, slot.address) + (isName ? 0 : 4) +
         (terms[slot.value].type.isPointer ? 0 : 2);
}

static void trimSlots(Transfer &at, size_t maxSlots) {
  llvm::SmallVector<std::pair<unsigned, TermId>, 32> ranked;
  size_t reads = 0;
  for (const Slot &slot : at.tuple.memory.all())
    if (!slot.isWritten)
      ++reads;
    else if (isExposed(at, slot.address))
      ranked.emplace_back(0, slot.address);
  if (reads > std::min(maxSlots, MaxReadSlots))
    at.tuple.memory.erase([&](const Slot &slot) {
      return !slot.isWritten && !at.run->isWay(slot.value) &&
             (slot.isStale || !at.tuple.facts.recorded(slot.value));
    });
  if (ranked.size() <= maxSlots)
    return;
  for (auto &[rank, address] : ranked)
    rank = rankOf(at, *at.tuple.memory.find(address));
  llvm::sort(ranked);
  for (const auto &[rank, address] : llvm::drop_begin(ranked, maxSlots))
    if (rank != 0)
      loseSlot(at, *at.tuple.memory.find(address));
}

void loseSlot(Transfer &at, Slot slot) {
  Terms &terms = at.run->terms;
  if (terms[slot.value].type.isPointer || !terms.isLasting(slot.value))
    lose(at, slot.value);
  at.tuple.changed.insert(slot.cell);
  if (terms[slot.value].type.bits >= 32 || at.run->program[slot.cell].isHidden)
    at.tuple.lost.insert(slot.cell);
  at.tuple.memory.erase(
      [&](const Slot &one) { return one.address == slot.address; });
  const Region whole{terms.address(slot.address).base};
  const auto isInBlock = [&](const Region &one) {
    return terms.address(one.address).base == whole.address;
  };
  if (terms[whole.address].isPrivate()) {
    at.tuple.regions.erase(isInBlock);
    return at.tuple.regions.edit().push_back(whole);
  }
  share(at, {rootOf(terms, slot.address), Share::Exposed});
  // The cell says nothing of what a region shows, or of a caller's variable.
  const Region own{slot.address, terms.bytesOf(terms[slot.value].type)};
  if ((at.run->program[slot.cell].kind == Cell::Pointee &&
       terms[whole.address].kind == Term::Input) ||
      llvm::any_of(at.tuple.regions, [&](const Region &one) {
        return isInBlock(one) && one.kind < Region::Changed;
      })) {
    at.tuple.regions.erase([&](const Region &one) { return one == own; });
    at.tuple.regions.edit().push_back(own);
  }
}

void shedDifferences(Transfer &at, const Tuple &other) {
  if (at.tuple.memory.all().data() == other.memory.all().data())
    return;
  Terms &terms = at.run->terms;
  const auto isPrecious = [&](const Slot &slot) {
    return terms[slot.value].kind == Term::Function ||
           at.run->isWay(slot.value) || at.run->isWay(slot.address) ||
           llvm::any_of(terms.leaves(slot.value), [&](TermId leaf) {
             return terms[leaf].kind == Term::Handle || terms[leaf].isPrivate();
           });
  };
  for (const Memory known = at.tuple.memory; const Slot &slot : known.all()) {
    if (!slot.isWritten || terms[terms.address(slot.address).base].isPrivate())
      continue;
    const Slot *theirs = other.memory.find(slot.address);
    if ((theirs && (theirs->value == slot.value || isPrecious(*theirs))) ||
        isPrecious(slot))
      continue;
    at.run->notes.set(Notes::IsInexact);
    loseSlot(at, slot);
  }
}

/// A block with too many regions gets one for all of it.
static void trimRegions(Transfer &at) {
  Terms &terms = at.run->terms;
  std::vector<Region> kept;
  for (const Region &region : std::exchange(at.tuple.regions, {})) {
    const TermId base = terms.address(region.address).base;
    const bool isData =
        region.kind == Region::Changed || region.kind == Region::Fresh;
    if (!terms[base].isPrivate() && (isData || loadsIn(terms, base) > 0)) {
      at.tuple.changed.extent = CellSet::All;
      share(at, {base, Share::Exposed});
    } else if (!llvm::is_contained(kept, region)) {
      kept.push_back(region);
    }
  }
  at.tuple.regions.edit() = std::move(kept);
}

/// A number in outside memory that no test could tell anything of, and that no
/// caller has passed.
static bool isNoise(Transfer &at, const Slot &slot) {
  const Terms &terms = at.run->terms;
  return slot.isWritten && terms.hasGuess(slot.value) &&
         !terms[slot.value].type.isPointer &&
         !terms[terms.address(slot.address).base].isPrivate() &&
         llvm::none_of(terms.leaves(slot.value),
                       [&](TermId leaf) {
                         return terms[leaf].kind == Term::Handle ||
                                (terms[leaf].kind == Term::Input &&
                                 !terms[leaf].type.isPointer);
                       }) &&
         rankOf(at, slot) != 0 &&
         llvm::none_of(namesOf(at.run->terms, slot.value).all,
                       [&](TermId name) { return at.run->isWay(name); });
}

/// Of the blocks that one site has put among the elements of an array, the
/// first stands for those that are at rest and held nowhere else.
static void foldBlocks(Transfer &at, Slot slot) {
  Terms &terms = at.run->terms;
  const Names all = namesOf(terms, slot.value);
  const auto isStoodFor = [&](TermId block) {
    return terms[block].kind == Term::Allocation &&
           llvm::any_of(all.all,
                        [&](TermId other) {
                          return other < block &&
                                 terms.shape(other) == terms.shape(block);
                        }) &&
           llvm::none_of(at.tuple.objects,
                         [&](const Object &object) {
                           return terms.contains(object.identity, block) &&
                                  llvm::any_of(object.cases,
                                               [](const Case &one) {
                                                 return !one.effect.isAbsent &&
                                                        !one.effect.isNeutral();
                                               });
                         }) &&
           llvm::none_of(llvm::concat<const Slot>(at.tuple.variables.all(),
                                                  at.tuple.memory.all()),
                         [&](const Slot &holder) {
                           return !terms.hasSomewhere(holder.address) &&
                                  !terms.is(holder.value, Form::Among) &&
                                  terms.contains(holder.value, block);
                         });
  };
  Names kept = all;
  llvm::erase_if(kept.all, isStoodFor);
  if (kept.all.size() == all.all.size())
    return;
  slot.value = kept.valueWith(terms, tagOf(terms, slot.value));
  at.tuple.memory.put(slot);
}

/// A switch leaves sets of many intervals, which each later step would copy.
static void forgetRagged(Transfer &at) {
  const auto isRagged = [](const Fact &fact) {
    return fact.values.parts().size() > MaxCoarseIntervals;
  };
  const auto hasRagged = [&](const Facts &facts) {
    const bool has = llvm::any_of(facts.all(), isRagged);
    at.run->notes.set(Notes::IsInexact, has);
    return has;
  };
  if (hasRagged(at.tuple.facts))
    at.tuple.facts.forget(isRagged);
  for (const SharedList<Object> all = at.tuple.objects; Object object : all)
    if (llvm::any_of(object.cases,
                     [&](const Case &each) { return hasRagged(each.guard); })) {
      for (Case &each : object.cases.edit())
        each.guard.forget(isRagged);
      at.tuple.put(std::move(object));
    }
}

void trim(Transfer &at, size_t maxSlots) {
  for (const Memory known = at.tuple.memory; const Slot &slot : known.all())
    if (isNoise(at, slot))
      loseSlot(at, slot);
    else if (at.run->terms.is(slot.value, Form::Among) &&
             at.run->terms.hasGuess(slot.value))
      foldBlocks(at, slot);
  if (at.tuple.memory.all().size() > std::min(maxSlots, MaxReadSlots))
    trimSlots(at, maxSlots);
  if (at.tuple.regions.size() > MaxRegions)
    trimRegions(at);
  if (at.run->precision == Precision::Coarse)
    forgetRagged(at);
  const size_t maxFacts =
      at.run->precision == Precision::Coarse ? MaxFacts : 4 * MaxFacts;
  const Terms &terms = at.run->terms;
  if (at.tuple.facts.all().size() > maxFacts)
    at.tuple.facts.shorten(maxFacts * 3 / 4, [&](const Fact &fact) {
      return llvm::any_of(at.tuple.variables.all(), [&](const Slot &slot) {
        return terms.contains(fact.term, slot.value) ||
               terms.contains(slot.value, fact.term);
      });
    });
}

} // namespace pathverify
