#include "transfer/Accesses.h"

#include "transfer/Blocks.h"
#include "transfer/Constraints.h"
#include "transfer/LibraryBlocks.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"
#include "transfer/ThreadHooks.h"

namespace pathverify {

static Access accessOf(const Terms &terms, const Slot &slot) {
  return {slot.address, terms.bytesOf(terms[slot.value].type), slot.cell};
}

/// Like `overlap`, with what the tuple knows of indices.
static Overlap relate(Transfer &at, const Slot &slot, Access access) {
  Terms &terms = at.run->terms;
  Program &program = at.run->program;
  if (terms.address(slot.address).base != terms.address(access.address).base)
    return overlap(program, terms, slot, access);
  const auto isBytewise = [&](CellId cell) {
    return cell && program[cell].kind == Cell::Pointee &&
           program[cell].type.bits == 8;
  };
  if (isBytewise(access.cell) || isBytewise(slot.cell))
    access.cell = {};
  const Overlap how = overlap(program, terms, slot, access);
  if (how == Overlap::None)
    return how;
  if (how == Overlap::Certain)
    return terms.hasSomewhere(slot.address) ? Overlap::ByIndex : how;
  // An index is not taken to lead from an array back to an earlier field.
  const Address held = terms.address(slot.address);
  const Address touched = terms.address(access.address);
  if (!access.cell && !held.hasIndex() && held.offset < touched.offset &&
      slot.cell && program[slot.cell].kind == Cell::Field)
    return Overlap::None;
  const ValueSet distance = at.tuple.facts.valuesOf(
      terms, terms.binary(Op::Subtract, terms.offsetOf(slot.address),
                          terms.offsetOf(access.address)));
  const ValueSet meeting(1 - Wide{terms.bytesOf(terms[slot.value].type)},
                         access.bytes == 0 ? INT64_MAX : access.bytes - 1);
  return (distance & meeting).empty() ? Overlap::None : how;
}

static Overlap relate(Transfer &at, const Slot &slot, const Region &region) {
  const Terms &terms = at.run->terms;
  return terms.address(slot.address).base == terms.address(region.address).base
             ? relate(at, slot, Access{region.address, region.bytes})
             : Overlap::None;
}

/// A path that uses a null pointer or an error number crashes there.
static void dereference(Transfer &at, TermId address) {
  Terms &terms = at.run->terms;
  const TermId base = terms.address(address).base;
  if (!at.isSearch() || terms[base].kind == Term::Local ||
      terms[base].kind == Term::Global)
    return;
  at.isImpossible |=
      isNearNull(terms, address) || !at.assume(terms.isZero(base), false);
  if (!at.isImpossible)
    assumeNoErrorPointer(at, base);
}

void assumeUsable(Transfer &at, TermId pointer) {
  Terms &terms = at.run->terms;
  if (!terms[pointer].type.isPointer)
    return;
  if (const TermId isNull = terms.isZero(terms.address(pointer).base);
      at.tuple.facts.allows(terms, isNull, false))
    std::ignore = at.assume(isNull, false);
  if (at.isSearch())
    assumeNoErrorPointer(at, terms.address(pointer).base);
}

void assumeNoErrorPointer(Transfer &at, TermId pointer) {
  constexpr Wide MaxErrorNumber = 4095;
  Terms &terms = at.run->terms;
  if (!terms[pointer].type.isPointer || terms[pointer].isStorage())
    return;
  // The way back from a field in the first page would lead there too.
  const ValueSet usable =
      ValueSet::only(0) |
      ValueSet(MaxErrorNumber + 1,
               ValueSet::allOf(terms[pointer].type).max() - MaxErrorNumber);
  const ValueSet known = at.tuple.facts.valuesOf(terms, pointer);
  if (const ValueSet both = known & usable; !both.empty() && both != known)
    std::ignore = at.restrict(pointer, usable);
}

TermId staleValue(Transfer &at, TermId address, TermId value) {
  Terms &terms = at.run->terms;
  if (at.keepsMemory())
    return value;
  if (terms[value].kind == Term::Handle || at.run->isWay(value)) {
    if (isInLibraryBlock(at, address))
      at.giveUp(
          "an object is in a container that unseen code may have changed");
    return value;
  }
  const ScalarType type = terms[value].type;
  if (terms[value].kind == Term::Lost)
    return at.fresh(Term::Lost, type, terms[value].loss);
  if (terms.is(value, Form::Stale))
    value = terms[value].left;
  const TermId version = at.fresh(Term::Version, ScalarType::boolean());
  return terms.make(
      Form::Stale, value,
      terms.make(Form::Pair, address, version, ScalarType::boolean()), type);
}

/// Whether a write to some of `cells` can change `cell` at `address`.
static bool mayChange(Transfer &at, const CellSet &cells, TermId address,
                      CellId cell) {
  Run &run = *at.run;
  if (cells.mayChange(run.program, cell))
    return true;
  const bool isOwn =
      run.terms[run.terms.address(address).base].kind == Term::Local &&
      run.notes.tasks.empty();
  return cells.isReleased && !isOwn && !run.program[cell].isHidden &&
         !llvm::binary_search(run.notes.unguarded, cell);
}

namespace {

/// Works out what an address without a slot holds.
class Reader {
public:
  Reader(Transfer &at, CellId cell, ScalarType type)
      : at(at), run(*at.run), terms(run.terms), cell(cell), type(type) {}

  TermId valueAt(TermId address) {
    bool isStale = false;
    const Slot wanted{address, terms.constant(0, type), cell};
    const Access access = accessOf(terms, wanted);
    for (const Slot &slot : at.tuple.memory.all()) {
      const Overlap how =
          slot.isWritten ? relate(at, slot, access) : Overlap::None;
      if (how == Overlap::ByPointer)
        isStale = isStale || isExposed(at, slot.address);
      else if (how == Overlap::ByIndex &&
               terms.bytesOf(terms[slot.value].type) == terms.bytesOf(type))
        others.push_back(slot.value);
      else if (how != Overlap::None)
        pieces.push_back(slot.value);
      mayBeRelinked |=
          how == Overlap::ByPointer &&
          (slot.cell == cell || run.program[slot.cell].kind == Cell::Pointee) &&
          type.isPointer && isExposed(at, slot.address);
      meetsMany |= how == Overlap::ByIndex && terms.hasSomewhere(slot.address);
    }
    if (!pieces.empty()) {
      for (const TermId piece : std::exchange(pieces, {}))
        lose(at, piece);
      const TermId value = at.fresh(Term::Lost, type, Loss::Bytes);
      if (run.inlinesCalls)
        noteHalves(address, value);
      return value;
    }
    return below(wanted, at.tuple.regions.all(), isStale);
  }

  /// The other values that it may hold.
  llvm::SmallVector<TermId, 4> others;
  bool meetsMany = false;
  /// The same field, or any, has been written through another pointer.
  bool mayBeRelinked = false;

private:
  /// Two constants that are read at once, as reference counts are, give one of
  /// two numbers, by the order of bytes.
  void noteHalves(TermId address, TermId value) {
    const ScalarType half{static_cast<uint8_t>(type.bits / 2)};
    const auto partAt = [&](uint64_t offset) -> std::optional<uint64_t> {
      const Slot *slot = at.tuple.memory.find(
          terms.advance(address, static_cast<int64_t>(offset)));
      if (!slot || slot->isStale || terms[slot->value].type.bits != half.bits)
        return std::nullopt;
      return terms.constantValue(terms.convert(slot->value, half));
    };
    const auto whole = [&](uint64_t high, uint64_t low) {
      const auto bits = static_cast<int64_t>(high << half.bits | low);
      return ValueSet::only(numberOf(type.wrap(bits), type));
    };
    const auto first = partAt(0);
    const auto second = partAt(terms.bytesOf(half));
    if (first && second && !type.isPointer && !isExposed(at, address))
      at.tuple.facts.put(value,
                         whole(*first, *second) | whole(*second, *first));
  }

  TermId below(const Slot &wanted, llvm::ArrayRef<Region> regions,
               bool isStale) {
    const TermId address = wanted.address;
    for (; !regions.empty(); regions = regions.drop_back()) {
      const Region &region = regions.back();
      const Overlap how = relate(at, wanted, region);
      if (how == Overlap::None)
        continue;
      if (region.kind == Region::Lost)
        return at.fresh(Term::Lost, type, Loss::Bytes);
      if (region.kind == Region::Changed ||
          (how != Overlap::Certain && region.kind == Region::Fresh)) {
        const TermId was = below(wanted, regions.drop_back(), false);
        return at.oneOf(isUnset(was) ? Names() : namesOf(terms, was), type,
                        Loss::None);
      }
      const TermId value = valueIn(region, address);
      if (how == Overlap::Certain)
        return (isStale && isExposed(at, address)) || region.isStale
                   ? staleValue(at, address, value)
                   : value;
      others.push_back(value);
    }
    return firstValue(address, isStale);
  }

  TermId valueIn(const Region &region, TermId address) {
    if (region.kind == Region::Zeros)
      return terms.constant(0, type);
    if (region.kind == Region::Fresh)
      return at.fresh(Term::Symbol, type);
    return initial(
        terms.binary(Op::Add, region.source,
                     terms.binary(Op::Subtract, terms.offsetOf(address),
                                  terms.offsetOf(region.address))));
  }

  TermId initial(TermId address) {
    const Term &base = terms[terms.address(address).base];
    if (base.kind == Term::Global &&
        (run.kind == Root::Main || run.program[base.cell()].isConstant)) {
      if (const TermId value = at.staticValue(address, type))
        return value;
      // An index may pick any of the first values.
      if (terms.address(address).hasIndex() && type.isPointer)
        return at.fresh(Term::Lost, type, Loss::Picked);
    }
    const TermId value = terms.initial(address, type);
    run.cells.try_emplace(value, cell);
    return value;
  }

  TermId firstValue(TermId address, bool isStale) {
    const TermId baseId = terms.address(address).base;
    const Term &base = terms[baseId];
    if (base.isPrivate())
      return isExposed(at, address) ? at.fresh(Term::Symbol, type)
                                    : at.fresh(Term::Lost, type, Loss::Unset);
    const bool isConstant =
        base.kind == Term::Global && run.program[base.cell()].isConstant;
    if (base.kind == Term::Lost)
      return at.fresh(Term::Lost, type, base.loss);
    if (!isConstant && at.tuple.lost.lists(cell))
      return at.fresh(Term::Lost, type, Loss::Joined);
    const TermId value = initial(address);
    if (const TermId preset = run.presets.lookup(value))
      return preset;
    return !isConstant &&
                   (isStale || mayChange(at, at.tuple.changed, address, cell))
               ? staleValue(at, address, value)
               : value;
  }

public:
  bool isUnset(TermId value) const {
    return terms[value].kind == Term::Lost && terms[value].loss == Loss::Unset;
  }

private:
  Transfer &at;
  Run &run;
  Terms &terms;
  CellId cell;
  ScalarType type;
  llvm::SmallVector<TermId, 2> pieces;
};

} // namespace

static TermId readSlot(Transfer &at, Slot slot, ScalarType type) {
  Terms &terms = at.run->terms;
  if (slot.isStale) {
    slot.value = staleValue(at, slot.address, slot.value);
    slot.isStale = false;
    at.tuple.memory.put(slot);
  }
  if (terms.bytesOf(terms[slot.value].type) == terms.bytesOf(type))
    return terms.convert(slot.value, type);
  lose(at, slot.value);
  return at.run->program.isBigEndian ? at.fresh(Term::Lost, type, Loss::Bytes)
                                     : terms.convert(slot.value, type);
}

/// Another object may have been put in its place.
static void doubtIfFinished(Transfer &at, const Object &object) {
  changeEffects(at, object, [&](Effect &effect) {
    if (effect.hasMoved && effect.doubt == Doubt::None &&
        !isUnfinished(at, object, effect))
      effect.doubt = Doubt::Replaced;
  });
}

TermId read(Transfer &at, TermId address, CellId cell, ScalarType type) {
  Terms &terms = at.run->terms;
  if (!cell)
    return readConstraint(at, address);
  if (!at.run->program[cell].inMemory) {
    const Slot *slot = at.tuple.variables.find(address);
    return slot ? slot->value : at.fresh(Term::Lost, type, Loss::Unset);
  }
  dereference(at, address);
  address = resolve(terms, address);
  // A callee that reads this crashes, so no warning may rest on the value.
  if (isNearNull(terms, address))
    return at.fresh(Term::Symbol, type,
                    at.isSearch() ? Loss::Unset : Loss::None);
  const bool isOnePlace = !terms.hasSomewhere(address);
  const Slot *slot = isOnePlace ? at.tuple.memory.find(address) : nullptr;
  if (slot && terms.bytesOf(terms[slot->value].type) >= terms.bytesOf(type))
    return readSlot(at, *slot, type);

  const bool hasSlot = slot;
  Reader reader(at, cell, type);
  TermId value = reader.valueAt(address);
  if (reader.mayBeRelinked && at.isSearch() &&
      terms[value].kind == Term::Initial)
    for (const SharedList<Object> all = at.tuple.objects;
         const Object &object : all)
      if (terms.contains(object.identity, value))
        doubtIfFinished(at, object);
  for (const Alias &alias : aliasesOf(terms, address)) {
    if (!at.tuple.facts.allows(terms, alias.condition, true))
      continue;
    const TermId other = read(at, alias.term, cell, type);
    // A choice of values does not keep that one of them is not set.
    if (type.isPointer)
      checkIsSet(at, other);
    const TermId first = terms.initial(alias.term, type);
    if (type.isPointer && terms.contains(address, first))
      Notes::add(at.run->notes.links, cell);
    if (identityOf(terms, other) == first)
      continue;
    // `value` names the first under the alias's condition, and else no other.
    if (const Names names = namesOf(terms, other);
        !at.isSearch() && terms.is(identityOf(terms, other), Form::Among) &&
        names.all.size() == 1 && names.all.front() == first &&
        at.tuple.facts.allows(terms, alias.condition, false))
      value = staleValue(at, address, value);
    else
      reader.others.push_back(other);
  }
  if (!reader.others.empty()) {
    if (!reader.isUnset(value))
      reader.others.push_back(value);
    Names names;
    for (const TermId other : reader.others)
      names.add(terms, other);
    // One unknown for many elements does not make them equal.
    value = llvm::all_equal(reader.others) &&
                    !(reader.meetsMany && tagOf(terms, reader.others.front()))
                ? reader.others.front()
                : at.oneOf(names, type, Loss::Index);
  }
  if (at.run->hasEvents && !at.isSearch() && !terms.isLasting(value))
    if (const TermId name = identityOf(terms, value);
        terms[name].kind == Term::Symbol)
      at.run->sources.try_emplace(name, address);
  if (tagOf(terms, value) && isOnePlace && !hasSlot)
    at.tuple.memory.put({address, value, cell, /*isWritten=*/false});
  return value;
}

static void keepReads(Transfer &at, llvm::function_ref<bool(TermId)> matters) {
  Terms &terms = at.run->terms;
  // To a count, a written slot is one more holder.
  if (at.isSearch() || at.run->threads ||
      (at.run->hasEvents && at.run->analysis.property.isCounted))
    return;
  for (size_t index = 0; index < at.tuple.memory.all().size(); ++index) {
    const Slot &slot = at.tuple.memory.all()[index];
    if (slot.isWritten || terms[slot.value].type.bits < 32)
      continue;
    if (const TermId name = identityOf(terms, slot.value);
        terms[name].kind == Term::Symbol && matters(name))
      at.tuple.memory.edit()[index].isWritten = true;
  }
}

void keepReadsIn(Transfer &at, TermId term) {
  if (!at.run->terms.isLasting(term))
    keepReads(
        at, [&](TermId value) { return at.run->terms.contains(term, value); });
}

void keepCopiedReads(Transfer &at) {
  keepReads(at, [&](TermId value) {
    return llvm::any_of(llvm::concat<const Slot>(at.tuple.variables.all(),
                                                 at.tuple.memory.all()),
                        [&](const Slot &slot) {
                          return slot.isWritten &&
                                 mayName(at.run->terms, slot.value, value);
                        });
  });
}

static TermId eitherOf(Transfer &at, TermId old, TermId value) {
  Terms &terms = at.run->terms;
  if (old == value)
    return old;
  Names names = namesOf(terms, value);
  if (terms[old].kind != Term::Lost || terms[old].loss != Loss::Unset)
    names.add(terms, old);
  // It is not the one object that it names, since it may be the other value.
  names.isOpen = true;
  return at.oneOf(names, terms[old].type, Loss::Index);
}

/// Whether `access` touches one of the places that the slot's address may be.
static bool isReachedAsAlias(Transfer &at, Slot slot, const Access &access) {
  Terms &terms = at.run->terms;
  return terms.hasAlternatives(slot.address) &&
         llvm::any_of(aliasesOf(terms, slot.address), [&](const Alias &alias) {
           slot.address = alias.term;
           const Overlap how = relate(at, slot, access);
           return how == Overlap::Certain || how == Overlap::ByIndex;
         });
}

/// Those of all exposed blocks but `spared`.
static void staleRegions(Transfer &at, TermId spared = {}) {
  for (size_t index = 0; index < at.tuple.regions.size(); ++index)
    if (const Region &region = at.tuple.regions.all()[index];
        !region.isStale && region.kind < Region::Changed &&
        at.run->terms.address(region.address).base != spared &&
        isExposed(at, region.address))
      at.tuple.regions.edit()[index].isStale = true;
}

/// Allows for a write to `access` in the slots that it may touch. `value` is
/// none for raw bytes.
static void disturb(Transfer &at, const Access &access, TermId value) {
  Terms &terms = at.run->terms;
  const bool mayHitOthers = !at.keepsMemory() && isExposed(at, access.address);
  if (mayHitOthers && !terms.isLasting(access.address) &&
      !terms[terms.address(access.address).base].isPrivate())
    staleRegions(at, terms.address(access.address).base);
  for (size_t index = 0; index < at.tuple.memory.all().size(); ++index) {
    Slot slot = at.tuple.memory.all()[index];
    const bool isAlias = isReachedAsAlias(at, slot, access);
    if (slot.isStale && !isAlias &&
        terms.address(slot.address).base != terms.address(access.address).base)
      continue;
    const Overlap how = isAlias ? Overlap::ByIndex : relate(at, slot, access);
    if (how == Overlap::None ||
        (how == Overlap::ByPointer &&
         !(mayHitOthers && isExposed(at, slot.address))))
      continue;
    const ScalarType type = terms[slot.value].type;
    const int64_t start = terms.address(slot.address).offset -
                          terms.address(access.address).offset;
    const bool isCovered =
        how == Overlap::Certain && start >= 0 &&
        (access.bytes == 0 || start + terms.bytesOf(type) <= access.bytes);
    if (how == Overlap::ByPointer) {
      slot.isStale = true;
    } else if (isCovered || !slot.isWritten) {
      // At once, since `lose` follows all slots.
      at.tuple.memory.erase(
          [&](const Slot &other) { return other.address == slot.address; });
      --index;
      continue;
    } else if (how == Overlap::ByIndex && value &&
               terms.bytesOf(type) == access.bytes) {
      slot.value = eitherOf(at, slot.value, value);
    } else {
      lose(at, slot.value);
      slot.value = at.fresh(Term::Lost, type, Loss::Bytes);
    }
    at.tuple.memory.edit()[index] = slot;
  }
}

/// Whether it lies in a block that is new or looked up, or among elements, so
/// that other ways may lead there than the one that it is written by.
static bool isInStructure(const Transfer &at, const Slot &slot) {
  const Terms &terms = at.run->terms;
  const TermId base = terms.address(slot.address).base;
  return (!terms.isLasting(base) && terms[base].kind != Term::Local) ||
         (at.run->program[slot.cell].kind == Cell::Pointee &&
          loadsIn(terms, slot.address) > 0);
}

bool liesIn(const Terms &terms, TermId address, const Access &bytes) {
  const Address start = terms.address(bytes.address);
  const Address place = terms.address(address);
  return place.stem == start.stem && place.offset >= start.offset &&
         (bytes.bytes == 0 ||
          static_cast<uint64_t>(place.offset - start.offset) < bytes.bytes);
}

/// Visits the held locks that begin in those bytes, with their offsets there.
static void forHeldLocks(
    Transfer &at, const Access &bytes,
    llvm::function_ref<void(const Object &, const Case &, int64_t)> visit) {
  if (at.tuple.objects.empty() || !at.run->analysis.property.perThread)
    return;
  const Terms &terms = at.run->terms;
  for (const Object &object : at.tuple.objects) {
    if (!liesIn(terms, object.identity, bytes))
      continue;
    const int64_t offset = terms.address(object.identity).offset -
                           terms.address(bytes.address).offset;
    for (const Case &each : possibleCases(at, object))
      if (!each.effect.isNeutral() && isUnfinished(at, object, each.effect))
        visit(object, each, offset);
  }
}

void overwriteLocks(Transfer &at, const Access &bytes) {
  forHeldLocks(at, bytes, [&](const Object &lock, const Case &each, int64_t) {
    at.report({.object = lock.identity,
               .variant = lock.variant,
               .effect = each.effect,
               .guard = each.guard,
               .text = "{} is overwritten while it is {state}"});
  });
}

static void writeOnce(Transfer &at, Slot slot) {
  Terms &terms = at.run->terms;
  // A lock that a rule names may be a structure whose fields it guards.
  if (at.run->program[slot.cell].kind == Cell::Pointee)
    overwriteLocks(at, accessOf(terms, slot));
  disturb(at, accessOf(terms, slot), slot.value);
  if (!terms.hasSomewhere(slot.address) || !at.tuple.memory.find(slot.address))
    at.tuple.memory.put(slot);
  if (isExposed(at, slot.address)) {
    publish(at, slot.value);
    at.tuple.hasFiledHandle |=
        terms[terms.unconverted(slot.value)].kind == Term::Handle &&
        isInStructure(at, slot);
    at.tuple.hasLentHandle |=
        terms[terms.unconverted(slot.value)].kind == Term::Handle &&
        !at.run->threads && !terms.isLasting(slot.address) &&
        (at.tuple.waysOf(terms.address(slot.address).base) & Share::Handed) !=
            0;
  }
  if (at.run->hasEvents && at.run->isWay(slot.value) &&
      !terms.isLasting(identityOf(terms, slot.value))) {
    at.run->addWay(slot.address);
    // A joined value also stands for paths that write nothing there.
    if (!terms.hasAlternatives(slot.value))
      assumeUsable(at, slot.address);
  }
}

void write(Transfer &at, Slot slot) {
  Terms &terms = at.run->terms;
  if (!slot.cell || !at.run->program[slot.cell].inMemory)
    return at.tuple.variables.put(slot);
  ThreadHooks *threads = at.run->threads;
  if (threads && !threads->beginWrite(at, accessOf(terms, slot), slot.value))
    return;
  dereference(at, slot.address);
  slot.address = resolve(terms, slot.address);
  if (isNearNull(terms, slot.address))
    return;
  if (lossOf(terms, slot.address) != Loss::None) {
    lose(at, terms.address(slot.address).base);
    lose(at, slot.value);
    CellSet cell;
    cell.insert(slot.cell);
    loseCells(at, cell);
  }
  for (const Alias &alias : aliasesOf(terms, slot.address))
    if (at.tuple.facts.allows(terms, alias.condition, true) &&
        !isNearNull(terms, alias.term)) {
      const TermId old =
          read(at, alias.term, slot.cell, terms[slot.value].type);
      writeOnce(at, {alias.term, eitherOf(at, old, slot.value), slot.cell});
    }
  writeOnce(at, slot);
  if (threads)
    threads->endWrite(at, accessOf(terms, slot), slot.value);
}

static void addRegion(Transfer &at, const Region &region) {
  const Terms &terms = at.run->terms;
  const Address start = terms.address(region.address);
  const bool isWhole =
      region.kind != Region::Changed && !terms.hasSomewhere(region.address);
  at.tuple.regions.erase([&](const Region &older) {
    const Address other = terms.address(older.address);
    return other.stem == start.stem && other.offset >= start.offset &&
           (isWhole || older.kind == region.kind) &&
           (region.bytes == 0 ||
            (older.bytes != 0 &&
             other.offset - start.offset + older.bytes <= region.bytes));
  });
  at.tuple.regions.edit().push_back(region);
}

/// The slots in the region get other numbers, and keep their objects.
static void changeSlots(Transfer &at, const Region &region) {
  Terms &terms = at.run->terms;
  if (at.isSearch() && at.run->analysis.hasHandles)
    for (const SharedList<Object> all = at.tuple.objects;
         const Object &object : all) {
      const auto isHolder = [&](const Slot &slot) {
        return identityOf(terms, slot.value) == object.identity &&
               relate(at, slot, region) != Overlap::None;
      };
      if (llvm::any_of(at.tuple.memory.all(), isHolder))
        doubtIfFinished(at, object);
    }
  for (const Memory known = at.tuple.memory; Slot slot : known.all()) {
    if (relate(at, slot, region) == Overlap::None || at.run->isWay(slot.value))
      continue;
    slot.value = at.oneOf(namesOf(terms, slot.value), terms[slot.value].type,
                          Loss::None);
    at.tuple.memory.put(slot);
  }
}

/// What a copy writes, oldest first.
static std::vector<Region> regionsCopied(Transfer &at, const Region &copy,
                                         const Tuple &before) {
  Terms &terms = at.run->terms;
  const Address source = terms.address(copy.source);
  Region first = copy;
  if (terms[source.base].isPrivate())
    first = {copy.address, copy.bytes,
             isExposed(at, copy.source) ? Region::Fresh : Region::Lost};
  else if (!aliasesOf(terms, copy.source).empty() ||
           lossOf(terms, copy.source) != Loss::None)
    first = {copy.address, copy.bytes, Region::Lost};
  else if (terms[source.base].kind != Term::Global ||
           !at.run->program[terms[source.base].cell()].isConstant)
    first.isStale |= !before.changed.empty() || !before.lost.empty() ||
                     llvm::any_of(before.memory.all(), [&](const Slot &slot) {
                       return slot.isWritten && isExposed(at, slot.address);
                     });
  std::vector<Region> regions{first};
  for (Region older : before.regions) {
    const Address place = terms.address(older.address);
    if (place.base != source.base)
      continue;
    if (place.stem != source.stem)
      return {{copy.address, copy.bytes, Region::Lost}};
    const int64_t start = place.offset - source.offset;
    const auto size = static_cast<int64_t>(copy.bytes);
    const int64_t low = std::max<int64_t>(start, 0);
    const int64_t high =
        older.bytes == 0 ? size : std::min<int64_t>(size, start + older.bytes);
    if (low >= high)
      continue;
    older.address = terms.advance(copy.address, low);
    older.bytes = high - low;
    older.source =
        older.source ? terms.advance(older.source, low - start) : TermId();
    regions.push_back(older);
  }
  return regions;
}

static void copy(Transfer &at, const Region &region, const Tuple &before) {
  Terms &terms = at.run->terms;
  std::vector<Region> regions = regionsCopied(at, region, before);
  std::vector<Slot> copies;
  for (const Memory known = before.memory; Slot slot : known.all()) {
    const Overlap how = relate(at, slot, Region{region.source, region.bytes});
    const int64_t offset = terms.address(slot.address).offset -
                           terms.address(region.source).offset;
    if (how == Overlap::Certain && offset >= 0 &&
        offset + terms.bytesOf(terms[slot.value].type) <= region.bytes) {
      if (slot.isStale)
        slot.value = staleValue(at, slot.address, slot.value);
      copies.push_back(
          {terms.advance(region.address, offset), slot.value, slot.cell});
    } else if (how != Overlap::None && slot.isWritten) {
      lose(at, slot.value);
      regions = {{region.address, region.bytes, Region::Lost}};
    }
  }
  if (regions.back().kind == Region::Lost && regions.size() == 1 &&
      !terms[terms.address(region.source).base].isPrivate())
    lose(at, region.source);
  disturb(at, {region.address, region.bytes}, {});
  for (const Region &part : regions)
    addRegion(at, part);
  for (const Slot &slot : copies)
    write(at, slot);
}

static void fillOwn(Transfer &at, Region region, const Tuple &before) {
  Terms &terms = at.run->terms;
  region.address = resolve(terms, region.address);
  if (isNearNull(terms, region.address))
    return;
  if (isExposed(at, region.address))
    clobber(at, {.extent = CellSet::All});
  if (lossOf(terms, region.address) != Loss::None)
    lose(at, terms.address(region.address).base);
  for (const Alias &alias : aliasesOf(terms, region.address))
    fill(at,
         {alias.term, region.bytes,
          region.kind == Region::Changed || region.kind == Region::Fresh
              ? Region::Changed
              : Region::Lost},
         before);
  if (region.kind <= Region::Copy)
    overwriteLocks(at, {region.address, region.bytes});
  if (region.kind == Region::Copy) {
    region.source = resolve(terms, region.source);
    forHeldLocks(at, {region.source, region.bytes},
                 [&](const Object &, const Case &, int64_t offset) {
                   const TermId lock = terms.advance(region.address, offset);
                   if (!llvm::is_contained(at.run->copiesOfLocks, lock))
                     at.run->copiesOfLocks.push_back(lock);
                 });
    return copy(at, region, before);
  }
  if (region.kind == Region::Lost)
    for (const Memory known = at.tuple.memory; const Slot &slot : known.all())
      if (relate(at, slot, region) != Overlap::None)
        lose(at, slot.value);
  if (region.kind == Region::Changed)
    changeSlots(at, region);
  else
    disturb(at, {region.address, region.bytes}, {});
  addRegion(at, region);
}

void fill(Transfer &at, Region region, const Tuple &before) {
  ThreadHooks *threads = at.run->threads;
  if (threads && !threads->beginWrite(at, {region.address, region.bytes}, {}))
    return;
  fillOwn(at, region, before);
  if (threads)
    threads->endWrite(at, {region.address, region.bytes}, {});
}

void overwrite(Transfer &at, const Overwrite &action) {
  Region region{at.valueOf(action.address), action.bytes};
  const TermId source = action.source ? at.valueOf(action.source) : TermId();
  checkAccess(at, region.address);
  if (source)
    checkAccess(at, source);
  const auto length =
      action.length && at.run->inlinesCalls
          ? at.run->terms.constantValue(at.valueOf(action.length))
          : std::nullopt;
  if (length == 0)
    return;
  const bool isPartial = action.isPartial && !(length > 0);
  region.bytes = length > 0 ? *length : action.bytes;
  const bool isWhole = !isPartial && region.bytes != 0;
  if (isPartial || isWhole)
    overwriteLocks(at, {resolve(at.run->terms, region.address), region.bytes});
  if (source && isWhole) {
    region.kind = Region::Copy;
    region.source = source;
  } else if (source) {
    loseContents(at, source);
  } else if (action.zeros && !isPartial) {
    region.kind = Region::Zeros;
  } else if (!isWhole && !isPartial) {
    region.kind = Region::Changed;
  }
  fill(at, region,
       at.run->threads && region.source
           ? at.run->threads->loadSource(at, region)
           : Tuple(at.tuple));
}

void clobber(Transfer &at, const CellSet &cells) {
  if (at.keepsMemory() || cells.empty())
    return;
  at.tuple.changed.insert(cells);
  for (size_t index = 0; index < at.tuple.memory.all().size(); ++index)
    if (const Slot &slot = at.tuple.memory.all()[index];
        !slot.isStale && isExposed(at, slot.address) &&
        mayChange(at, cells, slot.address, slot.cell))
      at.tuple.memory.edit()[index].isStale = true;
  // The next read works these out again.
  at.tuple.memory.erase([&](const Slot &slot) {
    const Terms &terms = at.run->terms;
    return slot.isStale && !slot.isWritten &&
           terms.is(slot.value, Form::Stale) &&
           terms[terms[slot.value].left].kind == Term::Initial &&
           terms[terms[slot.value].left].left == slot.address &&
           mayChange(at, cells, slot.address, slot.cell);
  });
  staleRegions(at);
}

void loseCells(Transfer &at, const CellSet &cells) {
  if (cells.empty())
    return;
  clobber(at, cells);
  at.tuple.lost.insert(cells);
  const auto isHit = [&](const Slot &slot) {
    return cells.lists(slot.cell) && isExposed(at, slot.address);
  };
  for (const Memory known = at.tuple.memory; Slot slot : known.all()) {
    if (!isHit(slot))
      continue;
    lose(at, slot.value);
    slot.value =
        at.fresh(Term::Lost, at.run->terms[slot.value].type, Loss::Limit);
    slot.isWritten =
        at.run->terms[at.run->terms.address(slot.address).base].isPrivate();
    at.tuple.memory.put(slot);
  }
}

} // namespace pathverify
