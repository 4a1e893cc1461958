// A thread's own view of memory.
#include "unfold/Step.h"

#include "llvm/Support/SaveAndRestore.h"

namespace pathverify::threads {

/// As C numbers it.
constexpr int64_t SequentiallyConsistent = 5;
/// A deeper term is given up, so that a long computation stays cheap.
constexpr unsigned MaxDepth = 12;

TermId Step::localAddress(CellId variable) {
  return names.variable(state.frame, variable);
}

TermId Step::globalAddress(CellId variable) {
  return names.global(
      variable, (*program)[variable].isThreadLocal ? state.thread : FrameId());
}

void Step::noteTraits(TermId object, uint32_t traits) {
  around.traits[object] |= traits;
}

TermId Step::somewhereIn(TermId pointer) {
  return terms->binary(Op::Add, pointer, vague(ScalarType::offset()));
}

bool Step::isNull(TermId address) const {
  // Higher constants may be the addresses of devices.
  constexpr uint64_t PageBytes = 4096;
  const Term &base = (*terms)[baseOf(address)];
  return base.kind == Term::Constant && base.type.isPointer &&
         static_cast<uint64_t>(base.value) < PageBytes;
}

void Step::forgetLeaf(TermId leaf) {
  const auto mentions = [&](TermId term) {
    return term && llvm::is_contained(terms->leaves(term), leaf);
  };
  state.endStorage(*terms, mentions);
  for (Slot slot : state.memory.all().vec())
    if (mentions(slot.value)) {
      slot.value = lostValue(*terms, (*terms)[slot.value].type);
      state.memory.put(slot);
    }
  for (Region &region : state.regions)
    region.fill = mentions(region.fill) ? TermId() : region.fill;
  state.facts.forget([&](const Fact &fact) { return mentions(fact.term); });
  state.published.erase(leaf);
}

TermId Step::fresh(Name::Kind kind, ScalarType type, bool isAnonymous) {
  const Spot here{state.frame, state.after};
  const bool isCrowd =
      kind != Name::Vague && (names[state.frame].isAnonymous ||
                              (state.crowded.contains(here) &&
                               state.turn != ThreadState::NamedTurn::Now));
  for (Name name{kind, here, 0, isAnonymous || isCrowd};; ++name.ordinal) {
    const NameId id = names.intern(name);
    const TermId leaf = names.leaf(id, type);
    if (llvm::is_contained(made, id) ||
        (!isCrowd &&
         (state.holds(*terms, leaf, true) || state.published.contains(leaf) ||
          state.owned.contains(leaf))))
      continue;
    made.push_back(id);
    if (isCrowd)
      forgetLeaf(leaf);
    else
      state.facts.forget([&](const Fact &fact) {
        return llvm::is_contained(terms->leaves(fact.term), leaf);
      });
    return leaf;
  }
}

TermId Step::valueOf(ExprId expr) {
  const TermId value = evaluate(expr);
  if (value && terms->depth(value) <= MaxDepth)
    return value;
  publish(value);
  return vague((*program)[expr].type);
}

TermId Step::firstValue(TermId address, ScalarType type) {
  const Term &base = (*terms)[baseOf(address)];
  if (base.isPrivate() || names.isVague(address))
    return {};
  if (base.kind != Term::Global)
    return terms->initial(address, type);
  const Cell &variable = (*program)[base.cell()];
  const FrameId owner = names.ownerOf(baseOf(address));
  const bool isOfNewThread = owner && names[owner].caller;
  if (variable.isGuard)
    return terms->constant(0, type);
  if (around.root.kind != Root::Main && !variable.isConstant && !isOfNewThread)
    return terms->initial(address, type);
  // An index that is not known may pick any of the initial values.
  if (terms->address(address).hasIndex())
    return {};
  return staticValue(address, type);
}

/// What an address without a slot holds; none if that was lost track of.
TermId Step::unwritten(TermId address, ScalarType type) {
  const Slot wanted{address, lostValue(*terms, type)};
  const auto meets = [&](TermId other, uint64_t bytes) {
    return baseOf(other) != baseOf(address)
               ? Overlap::None
               : overlap(*program, *terms, wanted, {other, bytes});
  };
  for (const Slot &slot : state.memory.all())
    if (meets(slot.address, bytesOf((*terms)[slot.value].type)) !=
        Overlap::None)
      return {};
  for (const Region &region : llvm::reverse(state.regions)) {
    const Overlap how = meets(region.address, region.bytes);
    if (how == Overlap::None)
      continue;
    if (!region.fill || (how != Overlap::Certain && region.bytes != 0))
      return {};
    return names.is(region.fill, Name::Value)
               ? terms->opaque(-1, region.fill, address, type)
               : terms->convert(region.fill, type);
  }
  return firstValue(address, type);
}

TermId Step::recall(TermId address, CellId cell, ScalarType type) {
  const Slot *slot = state.memory.find(address);
  const bool fits =
      slot && bytesOf((*terms)[slot->value].type) == bytesOf(type);
  if (fits && !isLostValue(*terms, slot->value))
    return slot->value;
  if (const TermId value = slot ? TermId() : unwritten(address, type))
    return value;
  // Two reads are to agree.
  const TermId value = vague(type);
  if (!slot || fits)
    state.memory.put({address, value, cell});
  return value;
}

TermId Step::load(TermId address, CellId cell, ScalarType type) {
  if (!address || !slice.tracks(cell))
    return vague(type);
  if (isNull(address))
    stop(Outcome::Halts);
  if (!goesOn() || names.isVague(baseOf(address)))
    return vague(type);
  if (!isShared(address))
    return recall(address, cell, type);

  const Slot read{address, lostValue(*terms, type), cell};
  const Interference others = sharing.interferenceWith(state, read);
  if (mayChangeUnseen(read, others) && choose(2) == 1) {
    doubt("a bad path exists only if code that is not followed changes '" +
          (*program)[cell].name + "'");
    return vague(type);
  }
  if (!state.hasCompany || !(others.isContended || others.isBlurred))
    return recall(address, cell, type);
  if (others.isBlurred || !isDefinite(address) || names.isAnonymous(address) ||
      names.ownerOf(baseOf(address)))
    return fresh(Name::Vague, type);
  return readShared(read);
}

TermId Step::unstable(const Expr &read) {
  if (!read.left)
    return vague(read.type);
  const llvm::SaveAndRestore reading(isVolatile, true);
  return evaluate(read.left);
}

void Step::erase(const Access &access, bool losesValues) {
  std::vector<TermId> lost;
  const bool isInexact = terms->address(access.address).hasIndex();
  for (Slot slot : state.memory.all().vec()) {
    if (baseOf(slot.address) != baseOf(access.address))
      continue;
    const Overlap how = overlap(*program, *terms, slot, access);
    const bool isPartial =
        how == Overlap::Certain &&
        (terms->address(slot.address).offset <
             terms->address(access.address).offset ||
         (access.bytes != 0 &&
          bytesOf((*terms)[slot.value].type) > access.bytes));
    if (how == Overlap::None)
      continue;
    if (losesValues || how != Overlap::Certain)
      lost.push_back(slot.value);
    if (how == Overlap::Certain && !isPartial) {
      state.memory.erase(
          [&](const Slot &each) { return each.address == slot.address; });
      continue;
    }
    slot.value = lostValue(*terms, (*terms)[slot.value].type);
    state.memory.put(slot);
  }
  if (const Region whole{baseOf(access.address)}; isInexact) {
    std::erase(state.regions, whole);
    state.regions.push_back(whole);
  }
  for (const TermId value : lost)
    escape(value);
}

void Step::store(TermId address, TermId value, CellId cell, TermId replaces) {
  if (isNull(address))
    stop(Outcome::Halts);
  if (!goesOn())
    return;
  const Access access{address, bytesOf((*terms)[value].type), cell};
  if (names.isVague(baseOf(address))) {
    escape(value);
    return sharing.noteWrite(state, {{}, access.bytes, cell});
  }
  if ((*program)[cell].inMemory)
    erase(access, false);
  state.memory.put({address, value, cell});
  if (names.isVague(address))
    escape(value);
  if (isShared(address)) {
    publish(value);
    announce(access, replaces);
  }
}

void Step::assign(const Assign &assignment) {
  const llvm::SaveAndRestore order(
      isWeak,
      assignment.order && terms->constantValue(valueOf(assignment.order)) !=
                              SequentiallyConsistent);
  const TermId value = valueOf(assignment.value);
  store(valueOf(assignment.address), value, assignment.cell,
        assignment.replaces ? valueOf(assignment.replaces) : TermId());
}

void Step::fill(const Region &region) {
  if (isNull(region.address) || !goesOn())
    return;
  if (names.isVague(baseOf(region.address)))
    return sharing.noteWrite(state, {});
  const Access access{region.address, region.bytes};
  erase(access, !region.fill);
  const Address start = terms->address(region.address);
  std::erase_if(state.regions, [&](const Region &older) {
    const Address other = terms->address(older.address);
    return other.stem == start.stem && other.offset >= start.offset &&
           (region.bytes == 0 ||
            (older.bytes != 0 &&
             other.offset - start.offset + older.bytes <= region.bytes));
  });
  const bool isBlank = (*terms)[start.base].isPrivate() &&
                       llvm::none_of(state.regions, [&](const Region &older) {
                         return baseOf(older.address) == start.base;
                       });
  if (!start.hasIndex() && (region.fill || !isBlank))
    state.regions.push_back(region);
  if (isShared(region.address)) {
    publish(region.fill);
    announce(access);
  }
}

void Step::overwrite(const Overwrite &action) {
  const TermId target = valueOf(action.address);
  if (!action.source || action.isPartial || action.bytes == 0) {
    if (action.source)
      escape(valueOf(action.source));
    return fill({target, action.bytes,
                 action.zeros && !action.isPartial
                     ? terms->constant(0, ScalarType::offset())
                     : TermId()});
  }
  const TermId source = valueOf(action.source);
  std::vector<Slot> copies;
  for (const Slot &slot : state.memory.all().vec()) {
    if (baseOf(slot.address) != baseOf(source))
      continue;
    const ScalarType type = (*terms)[slot.value].type;
    const Overlap how = overlap(*program, *terms, slot, {source, action.bytes});
    const int64_t offset =
        terms->address(slot.address).offset - terms->address(source).offset;
    if (how == Overlap::Certain && offset >= 0 &&
        offset + bytesOf(type) <= action.bytes)
      copies.push_back({terms->advance(target, offset),
                        slice.tracks(slot.cell)
                            ? load(slot.address, slot.cell, type)
                            : slot.value,
                        slot.cell});
    else if (how != Overlap::None)
      escape(slot.value);
  }
  fill({target, action.bytes});
  for (const Slot &copy : copies)
    store(copy.address, copy.value, copy.cell);
}

void Step::endStorage(llvm::function_ref<bool(TermId)> isEnded) {
  for (const auto &[base, object] : sharing.residents)
    if (isEnded(base))
      renew(object);
  for (const TermId flag : sharing.onceFlags)
    if (isEnded(baseOf(flag)))
      change(flag, std::nullopt, OnceToCome);
  state.endStorage(*terms, isEnded);
  state.published.eraseIf([&](TermId leaf) {
    return names.is(leaf, Name::Variables) && isEnded(leaf);
  });
}

} // namespace pathverify::threads
