#include "transfer/Tuple.h"

namespace pathverify {

bool CellSet::mayChange(Program &program, CellId cell) const {
  if (empty())
    return false;
  const Cell &read = program[cell];
  if (extent == All || read.isHidden)
    return !read.isHidden;
  if ((extent == AllButFields && read.kind != Cell::Field) || lists(cell))
    return true;
  if (read.kind != Cell::Pointee)
    return lists(program.pointeeCell(read.type));
  return llvm::any_of(cells, [&](CellId written) {
    return mayShareStorage(program, written, cell);
  });
}

void CellSet::insert(CellId cell) {
  if (extent == All || lists(cell))
    return;
  std::vector<CellId> &own = cells.edit();
  own.insert(llvm::lower_bound(own, cell), cell);
}

void CellSet::insert(const CellSet &other) {
  extent = std::max(extent, other.extent);
  isReleased = (isReleased || other.isReleased) && extent != All;
  if (extent == All) {
    cells = {};
  } else if (cells.all().data() != other.cells.all().data() &&
             !std::ranges::includes(cells.all(), other.cells.all())) {
    SharedList<CellId> both;
    both.edit().reserve(cells.size() + other.cells.size());
    std::ranges::set_union(cells.all(), other.cells.all(),
                           std::back_inserter(both.edit()));
    cells = std::move(both);
  }
}

void Tuple::put(Object object) {
  const size_t at = objects.lowerBound(&Object::identity, object.identity);
  if (at == objects.size() || objects.all()[at].identity != object.identity) {
    std::vector<Object> &own = objects.edit();
    own.insert(own.begin() + static_cast<ptrdiff_t>(at), std::move(object));
  } else if (objects.all()[at] != object) {
    objects.edit()[at] = std::move(object);
  }
}

void Tuple::addShare(const Share &share) {
  const uint8_t known = waysOf(share.value);
  if ((share.ways & ~known) == 0)
    return;
  const size_t at = shares.lowerBound(&Share::value, share.value);
  std::vector<Share> &own = shares.edit();
  if (known == 0)
    own.insert(own.begin() + static_cast<ptrdiff_t>(at), share);
  own[at].ways |= share.ways;
  own[at].receiver = own[at].receiver ? own[at].receiver : share.receiver;
}

void mapTerms(Facts &facts, llvm::function_ref<TermId(TermId)> map) {
  if (llvm::all_of(facts.all(), [&](const Fact &fact) {
        return map(fact.term) == fact.term;
      }))
    return;
  Facts mapped;
  for (const Fact &fact : facts.all())
    mapped.put(map(fact.term), fact.values);
  facts = std::move(mapped);
}

void mapTerms(Effect &effect, llvm::function_ref<TermId(TermId)> map) {
  for (Symbols &run : llvm::concat<Symbols>(effect.popped, effect.pushed))
    run.count = map(run.count);
}

static void mapSlots(Memory &memory, llvm::function_ref<TermId(TermId)> map) {
  if (llvm::all_of(memory.all(), [&](const Slot &slot) {
        return map(slot.address) == slot.address;
      })) {
    for (size_t index = 0; index < memory.all().size(); ++index)
      if (const TermId value = map(memory.all()[index].value);
          value != memory.all()[index].value)
        memory.edit()[index].value = value;
    return;
  }
  Memory mapped;
  for (Slot slot : memory.all()) {
    slot.address = map(slot.address);
    slot.value = map(slot.value);
    mapped.put(slot);
  }
  memory = std::move(mapped);
}

void Tuple::mapTerms(llvm::function_ref<TermId(TermId)> map) {
  mapSlots(variables, map);
  mapSlots(memory, map);
  for (size_t index = 0; index < regions.size(); ++index) {
    Region region = regions.all()[index];
    region.address = map(region.address);
    region.source = region.source ? map(region.source) : TermId();
    if (region != regions.all()[index])
      regions.edit()[index] = region;
  }
  if (llvm::any_of(shares, [&](const Share &one) {
        return map(one.value) != one.value;
      }))
    for (Share share : std::exchange(shares, {})) {
      share.value = map(share.value);
      addShare(share);
    }
  pathverify::mapTerms(facts, map);
  if (!relations.empty())
    relations = relations.renamed(map);

  const auto changes = [&](const Object &object) {
    const auto moves = [&](TermId term) { return map(term) != term; };
    return moves(object.identity) ||
           llvm::any_of(object.cases, [&](const Case &each) {
             return llvm::any_of(
                        each.guard.all(),
                        [&](const Fact &fact) { return moves(fact.term); }) ||
                    llvm::any_of(
                        llvm::concat<const Symbols>(each.effect.popped,
                                                    each.effect.pushed),
                        [&](const Symbols &run) { return moves(run.count); });
           });
  };
  if (llvm::none_of(objects, changes))
    return;
  for (Object object : std::exchange(objects, {})) {
    if (changes(object)) {
      object.identity = map(object.identity);
      for (Case &each : object.cases.edit()) {
        pathverify::mapTerms(each.effect, map);
        pathverify::mapTerms(each.guard, map);
      }
    }
    put(std::move(object));
  }
}

} // namespace pathverify
