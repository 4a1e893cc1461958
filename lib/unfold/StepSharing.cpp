// Memory that other threads, or unseen code, can reach.
#include "unfold/Step.h"

namespace pathverify::threads {

/// The number of a guard while its variable is being initialised.
constexpr int32_t Initialising = -1;

bool Step::isShared(TermId address) const {
  const TermId base = baseOf(address);
  return !names.of(base) || state.published.contains(base) ||
         (names.is(base, Name::Value) && base != address);
}

/// The named leaves of `value`, and of all that the storage among them holds.
std::vector<TermId> Step::reachableFrom(TermId value) const {
  llvm::SetVector<TermId, std::vector<TermId>> leaves;
  const auto add = [&](TermId term) {
    for (const TermId leaf :
         term ? terms->leaves(term) : llvm::ArrayRef<TermId>())
      if (names.of(leaf) && !names.is(leaf, Name::Vague))
        leaves.insert(leaf);
  };
  add(value);
  for (size_t next = 0; next < leaves.size(); ++next) {
    for (const Slot &slot : state.memory.all())
      if (baseOf(slot.address) == leaves[next])
        add(slot.value);
    for (const Region &region : state.regions)
      if (baseOf(region.address) == leaves[next])
        add(region.fill);
  }
  return leaves.takeVector();
}

void Step::publish(TermId value) {
  if (!goesOn())
    return;
  std::vector<TermId> fresh = reachableFrom(value);
  std::erase_if(fresh, [&](TermId leaf) {
    // Others get to know only the range of a mere number.
    const bool isNumber =
        names.is(leaf, Name::Value) && !(*terms)[leaf].type.isPointer;
    return isNumber || !state.published.insert(leaf);
  });
  for (const TermId leaf : fresh) {
    state.owned.erase(leaf);
    sharing.note(sharing.publishers, state.thread);
    if ((*terms)[leaf].isPrivate()) {
      sharing.noteWrite(state, {leaf}, true);
      announceValues({leaf}, {});
      continue;
    }
    for (const Slot &slot : state.memory.all().vec())
      if (baseOf(slot.address) == leaf)
        announce({slot.address, bytesOf((*terms)[slot.value].type), slot.cell});
  }
}

SharedValue Step::describe(TermId value) {
  const bool isAnonymous = names.isAnonymous(value);
  const bool isKnownToAll =
      !isAnonymous && !names.isVague(value) &&
      llvm::all_of(terms->leaves(value),
                   [&](TermId leaf) { return isShared(leaf); });
  return {isKnownToAll ? value : TermId(), state.facts.valuesOf(*terms, value),
          isAnonymous && names.of(baseOf(terms->unconverted(value)))};
}

void Step::change(TermId key, std::optional<int32_t> expected, int32_t value) {
  emit({.kind = Action::Change,
        .resource = builder.resource(Resource::Variable, key),
        .expected = expected,
        .value = value});
}

void Step::noteOrder(TermId address) {
  if (isWeak && state.hasCompany)
    builder[builder.resource(Resource::Variable, address)].doubt =
        doubtAbout("a weaker memory order proves nothing");
}

/// Tells the other threads of a write that this one's memory already shows.
void Step::announce(const Access &access, TermId replaces) {
  if (!goesOn())
    return;
  sharing.noteWrite(state, access);
  announceValues(access, replaces);
}

void Step::announceValues(const Access &access, TermId replaces) {
  if (!state.hasCompany)
    return;
  for (auto &[address, variable] : sharing.variables)
    if (overlap(*program, *terms,
                {address, lostValue(*terms, variable.type), variable.cell},
                access) == Overlap::Certain)
      announceValue(address, variable, replaces);
}

SharedValue Step::ownValue(TermId address, ScalarType type) {
  const Slot *slot = state.memory.find(address);
  const TermId value = slot ? slot->value : unwritten(address, type);
  if (!value || bytesOf((*terms)[value].type) != bytesOf(type) ||
      isLostValue(*terms, value))
    return {.values = ValueSet::allOf(type)};
  return describe(terms->convert(value, type));
}

void Step::announceValue(TermId address, SharedVariable &variable,
                         TermId replaces) {
  // An atomic update passes only if nothing has come in between.
  std::optional<int32_t> expected;
  const SharedValue old =
      replaces ? describe(terms->convert(replaces, variable.type))
               : SharedValue();
  if (old.term)
    expected = sharing.numberOf(variable, old);
  else if (replaces)
    doubt("a bad path depends on a value that is not followed");
  change(address, expected,
         sharing.numberOf(variable, ownValue(address, variable.type)));
  noteOrder(address);
}

/// Until the first thread is started, the root's own memory is all there is.
void Step::announceAll() {
  for (auto &[address, variable] : sharing.variables)
    if (!(*terms)[baseOf(address)].isPrivate() || isShared(address))
      announceValue(address, variable, {});
}

SharedVariable &Step::variableAt(const Slot &read) {
  const ScalarType type = (*terms)[read.value].type;
  const auto [entry, isNew] =
      sharing.variables.insert({read.address, {type, read.cell}});
  if (isNew)
    sharing.numberOf(entry->second, ownValue(read.address, type));
  return entry->second;
}

TermId Step::readShared(const Slot &read) {
  const SharedVariable &variable = variableAt(read);
  if (bytesOf(variable.type) != bytesOf((*terms)[read.value].type))
    return vague((*terms)[read.value].type);
  const auto number = static_cast<int32_t>(choose(variable.domain.size()));
  const SharedValue &chosen = variable.domain[number];
  const TermId value =
      chosen.term ? chosen.term
                  : fresh(Name::Vague, variable.type, chosen.isAnonymous);
  if (!state.facts.restrict(*terms, value, chosen.values))
    stop(Outcome::Impossible);
  for (const TermId leaf : terms->leaves(value))
    if (chosen.term && names.of(leaf))
      state.published.insert(leaf);
  const bool initialises =
      (*program)[read.cell].isGuard && terms->constantValue(value) == 0;
  change(read.address, number, initialises ? Initialising : number);
  noteOrder(read.address);
  hasReadShared = true;
  return value;
}

bool Step::isKnownOutside(TermId address) const {
  const TermId base = baseOf(address);
  const Term &term = (*terms)[base];
  if (sharing.escaped.contains(base))
    return true;
  return slice.callsUnseenUserCode && !term.isPrivate() &&
         (term.kind != Term::Global || (*program)[term.cell()].isExported);
}

bool Step::mayChangeUnseen(const Slot &read, const Interference &others) {
  const Term &base = (*terms)[baseOf(read.address)];
  if ((*program)[read.cell].isGuard)
    return around.root.kind == Root::Callable;
  // The way to an object is taken to stay as it is.
  if (others.mayBeHit || slice.isIdentity(read.cell))
    return others.mayBeHit;
  if (others.mayBeAliased || isKnownOutside(read.address) ||
      (isVolatile && !others.isContended && !base.isPrivate()))
    return true;
  return llvm::any_of(sharing.callbacks,
                      [&](FunctionId callback) {
                        return slice.mayWrite(callback, read.cell);
                      }) ||
         (!base.isPrivate() && slice.isWrittenByOutsiders(read.cell));
}

} // namespace pathverify::threads
