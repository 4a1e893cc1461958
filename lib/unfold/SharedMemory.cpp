#include "unfold/SharedMemory.h"

#include "transfer/Accesses.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify::threads {

/// The number of a guard while its variable is being initialised.
constexpr int32_t Initialising = -1;
/// The number of the root's start variable once it has returned.
constexpr int32_t HasReturned = 1;

/// What the thread's own view holds.
TermId SharedMemory::recall(TermId address, CellId cell, ScalarType type) {
  const llvm::SaveAndRestore reading(progress.readsShared, isShared(address));
  const TermId value = read(at, address, cell, type);
  if (names.isBlank(value)) {
    // Two reads are to agree.
    const TermId named = vague(type);
    Memory &memory = program[cell].inMemory ? tuple.memory : tuple.variables;
    if (const Slot *slot = memory.find(address); slot && slot->value == value)
      memory.put({address, named, slot->cell});
    return named;
  }
  const Term &base = terms[baseOf(address)];
  if (base.kind != Term::Global || terms[value].kind != Term::Initial ||
      terms[value].left != address)
    return value;
  if (program[base.cell()].isGuard)
    return terms.constant(0, type);
  const FrameId owner = names.ownerOf(baseOf(address));
  if (around.run.kind != Root::Main && !program[base.cell()].isConstant &&
      !(owner && names[owner].parent))
    return value;
  const TermId first = at.staticValue(address, type);
  return first ? first : vague(type);
}

TermId SharedMemory::load(TermId address, CellId cell, ScalarType type) {
  if (!slice.tracks(cell))
    return vague(type);
  if (isNull(address))
    halt();
  if (!goesOn() || names.isVague(baseOf(address)))
    return vague(type);
  if (!isShared(address))
    return recall(address, cell, type);

  const Slot read{address, names.blank(type), cell};
  const Hazards others =
      interference.hazardsOf(state.thread, read, tuple.memory.find(address));
  const bool isOpen = mayChangeUnseen(read, others);
  if (isOpen && choose(2) == 1) {
    doubt("a bad path exists only if code that is not followed changes '" +
          program[cell].name + "'");
    return vague(type);
  }
  if (!isOpen && !slice.leadsToObject(cell) && !program[cell].isGuard &&
      isChangedByCaller(address, cell))
    return vague(type);
  if (!state.hasCompany || !(others.isContended || others.isBlurred))
    return recall(address, cell, type);
  if (others.isBlurred || !isDefinite(address) || names.isAnonymous(address) ||
      names.ownerOf(baseOf(address)))
    return vague(type);
  return readShared(read);
}

Tuple SharedMemory::loadSource(const Region &copy) {
  Tuple source = tuple;
  const Term &base = terms[baseOf(copy.source)];
  if ((base.isPrivate() && !isShared(copy.source)) ||
      (base.kind == Term::Global && program[base.cell()].isConstant))
    return source;
  source.regions.edit().push_back({copy.source, copy.bytes});
  for (Slot &slot : source.memory.edit())
    if (slice.tracks(slot.cell) &&
        overlap(program, terms, slot, {copy.source, copy.bytes}) ==
            Overlap::Certain)
      slot.value = load(slot.address, slot.cell, terms[slot.value].type);
  return source;
}

bool SharedMemory::beginWrite(const Access &access, TermId value) {
  if (value && isNull(access.address))
    halt();
  if (!goesOn() || isNull(access.address))
    return false;
  const TermId base = baseOf(access.address);
  if (names.isVague(base)) {
    escape(value);
    // What a call fills through a lost pointer is taken to be mere data.
    if (value || !at.current().as<Call>())
      interference.noteWrite(state,
                             {{}, value ? access.bytes : 0, access.cell});
    return false;
  }
  if (terms[base].kind == Term::Global || names.is(base, Name::Variables))
    return value || slice.mayHoldTracked(terms[base].cell());
  return value || !names.is(base, Name::Object) || !at.current().as<Call>();
}

void SharedMemory::endWrite(const Access &access, TermId value) {
  const TermId base = baseOf(access.address);
  if (terms.address(access.address).hasIndex()) {
    // `tidy` drops the slot with its index.
    tuple.regions.erase(
        [&](const Region &region) { return region == Region{base}; });
    tuple.regions.edit().push_back({base});
  } else if (!value && tuple.regions.all().back().kind == Region::Fresh) {
    // All threads are to read the same values there. The source is a mere
    // number, so that its name is free again once the region goes.
    const TermId source = terms.convert(
        fresh(Name::Value, ScalarType::offset()), ScalarType::pointer());
    tuple.regions.edit().back() = {access.address, access.bytes, Region::Copy,
                                   source};
  }
  if (names.isVague(access.address))
    escape(value);
  if (!isShared(access.address))
    return;
  publish(value);
  announce(access);
}

std::vector<TermId> SharedMemory::reachableFrom(TermId value) const {
  llvm::SetVector<TermId, std::vector<TermId>> leaves;
  const auto add = [&](TermId term) {
    for (const TermId leaf :
         term ? terms.leaves(term) : llvm::ArrayRef<TermId>())
      if (names.of(leaf) && !names.is(leaf, Name::Vague))
        leaves.insert(leaf);
  };
  add(value);
  for (size_t next = 0; next < leaves.size(); ++next)
    for (const Slot &slot : tuple.memory.all())
      if (baseOf(slot.address) == leaves[next])
        add(slot.value);
  return leaves.takeVector();
}

void SharedMemory::publish(TermId value) {
  if (!goesOn())
    return;
  std::vector<TermId> fresh = reachableFrom(value);
  std::erase_if(fresh, [&](TermId leaf) {
    // Others get to know only the range of a mere number.
    const bool isNumber =
        names.is(leaf, Name::Value) && !terms[leaf].type.isPointer;
    return isNumber || !state.published.insert(leaf);
  });
  for (const TermId leaf : fresh) {
    state.owned.erase(leaf);
    interference.note(interference.publishers, state.thread);
    if (terms[leaf].isPrivate()) {
      interference.noteWrite(state, {leaf}, true);
      announceValues({leaf});
      continue;
    }
    for (const Slot &slot : tuple.memory.all().vec())
      if (baseOf(slot.address) == leaf)
        announce(
            {slot.address, terms.bytesOf(terms[slot.value].type), slot.cell});
  }
}

void SharedMemory::escape(TermId value) {
  if (!value || !goesOn())
    return;
  value = terms.unconverted(value);
  publish(value);
  if (!names.isVague(value))
    interference.note(interference.escaped, baseOf(value));
  for (const TermId leaf : reachableFrom(value))
    interference.note(interference.escaped, leaf);
}

SharedValue SharedMemory::describe(TermId value) {
  const bool isAnonymous = names.isAnonymous(value);
  const bool isKnownToAll = !isAnonymous && !names.isVague(value) &&
                            llvm::all_of(terms.leaves(value), [&](TermId leaf) {
                              return isShared(leaf);
                            });
  return {isKnownToAll ? value : TermId(), tuple.facts.valuesOf(terms, value),
          isAnonymous && names.of(baseOf(terms.unconverted(value)))};
}

void SharedMemory::noteOrder(TermId address) {
  if (progress.isWeak && state.hasCompany)
    builder[builder.resource(Resource::Variable, address)].doubt =
        doubtAbout("a weaker memory order proves nothing");
}

/// Tells the other threads of a write that this one's memory already shows.
void SharedMemory::announce(const Access &access) {
  if (!goesOn())
    return;
  interference.noteWrite(state, access);
  const Assign *assign = at.node ? at.current().as<Assign>() : nullptr;
  announceValues(access,
                 assign && assign->replaces && access.cell == assign->cell
                     ? at.valueOf(assign->replaces)
                     : TermId());
}

void SharedMemory::announceValues(const Access &access, TermId replaces) {
  if (!state.hasCompany)
    return;
  for (auto &[address, variable] : interference.variables)
    if (overlap(program, terms,
                {address, names.blank(variable.type), variable.cell},
                access) == Overlap::Certain) {
      announceValue(address, variable, replaces);
      if (program[variable.cell].isGuard)
        openGate(address);
    }
}

SharedValue SharedMemory::ownValue(TermId address,
                                   const SharedVariable &variable) {
  const llvm::SaveAndRestore unread(tuple.memory);
  return describe(terms.convert(recall(address, variable.cell, variable.type),
                                variable.type));
}

void SharedMemory::announceValue(TermId address, SharedVariable &variable,
                                 TermId replaces) {
  // An atomic update passes only if nothing has come in between.
  std::optional<int32_t> expected;
  const SharedValue old = replaces
                              ? describe(terms.convert(replaces, variable.type))
                              : SharedValue();
  if (old.term)
    expected = interference.numberOf(variable, old);
  else if (replaces)
    doubt(NotFollowed);
  change(address, expected,
         interference.numberOf(variable, ownValue(address, variable)));
  noteOrder(address);
}

void SharedMemory::announceAll() {
  for (auto &[address, variable] : interference.variables)
    if (!terms[baseOf(address)].isPrivate() || isShared(address))
      announceValue(address, variable, {});
}

TermId SharedMemory::readShared(const Slot &read) {
  const auto [entry, isNew] = interference.variables.insert(
      {read.address, {terms[read.value].type, read.cell}});
  SharedVariable &variable = entry->second;
  if (isNew)
    interference.numberOf(variable, ownValue(read.address, variable));
  if (terms.bytesOf(variable.type) != terms.bytesOf(terms[read.value].type))
    return vague(terms[read.value].type);
  const auto number = static_cast<int32_t>(choose(variable.domain.size()));
  const SharedValue &chosen = variable.domain[number];
  const TermId value = chosen.term ? chosen.term
                                   : fresh(Name::Vague, variable.type,
                                           Loss::Limit, chosen.isAnonymous);
  if (!tuple.facts.restrict(terms, value, chosen.values))
    at.isImpossible = true;
  for (const TermId leaf : terms.leaves(value))
    if (chosen.term && names.of(leaf))
      state.published.insert(leaf);
  const bool initialises =
      program[read.cell].isGuard && terms.constantValue(value) == 0;
  if (program[read.cell].isGuard)
    closeGate(read.address);
  change(read.address, number, initialises ? Initialising : number);
  if (program[read.cell].isGuard && !initialises)
    openGate(read.address);
  noteOrder(read.address);
  progress.hasReadVariable = true;
  return value;
}

void SharedMemory::leaveToCaller() {
  if (state.running.size() != 0)
    interference.note(interference.outlived, state.thread);
  for (const Memory known = tuple.memory; const Slot &slot : known.all()) {
    if (terms[baseOf(slot.address)].isPrivate())
      continue;
    // What a function leaves in others' memory is its caller's to finish.
    if (names.is(terms.unconverted(slot.value), Name::Object))
      escape(slot.value);
    if (!interference.outlived.empty())
      for (const TermId leaf : reachableFrom(slot.value))
        interference.note(interference.handedBack, leaf);
  }
  if (!interference.outlived.empty() && state.thread == NameTable::RootThread)
    change(names.startOf(state.thread), std::nullopt, HasReturned);
}

bool SharedMemory::isChangedByCaller(TermId address, CellId cell) {
  if (interference.outlived.empty() || state.thread == NameTable::RootThread)
    return false;
  const TermId base = baseOf(address);
  const bool isReached =
      interference.escaped.contains(base) ||
      interference.handedBack.contains(base) ||
      (terms[base].kind == Term::Global
           ? !names.ownerOf(base) && !program[terms[base].cell()].isConstant &&
                 (program[terms[base].cell()].isExported ||
                  (cell ? around.outsiders.writeForCaller(cell)
                        : around.outsiders.signal(terms[base].cell())))
           : !terms[base].isPrivate());
  if (!isReached || choose(2) == 0)
    return false;
  change(names.startOf(NameTable::RootThread), HasReturned, HasReturned);
  doubt("a bad path exists only if the caller acts on a thread that outlives "
        "the call");
  return true;
}

bool SharedMemory::isKnownOutside(TermId address) const {
  const TermId base = baseOf(address);
  const Term &term = terms[base];
  if (interference.escaped.contains(base))
    return true;
  return slice.callsUnseenUserCode && !term.isPrivate() &&
         (term.kind != Term::Global || program[term.cell()].isExported);
}

bool SharedMemory::mayChangeUnseen(const Slot &read, const Hazards &others) {
  const Term &base = terms[baseOf(read.address)];
  if (program[read.cell].isGuard)
    return around.run.kind == Root::Callable;
  // The way to an object is taken to stay as it is.
  if (others.mayBeHit || program[read.cell].type.isPointer ||
      slice.leadsToObject(read.cell))
    return others.mayBeHit;
  if (others.mayBeAliased || isKnownOutside(read.address) ||
      (progress.readsVolatile && !others.isContended && !base.isPrivate()))
    return true;
  // A library may change a variable that is defined elsewhere, as `optind` is.
  if (slice.callsUnseenLibrary && base.kind == Term::Global &&
      program[base.cell()].isExported && !program[base.cell()].isConstant &&
      !at.staticValue(baseOf(read.address), terms[read.value].type))
    return true;
  return llvm::any_of(interference.callbacks,
                      [&](FunctionId callback) {
                        return around.outsiders.mayWrite(callback, read.cell);
                      }) ||
         (!base.isPrivate() && around.outsiders.write(read.cell));
}

} // namespace pathverify::threads
