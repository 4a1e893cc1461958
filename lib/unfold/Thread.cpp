#include "unfold/Thread.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fmt/format.h>

namespace pathverify::threads {

constexpr int64_t MaxTimes = 4096;

Thread::Thread(Surroundings &around, Transfer &at)
    : around(around), at(at), program(around.run.program),
      terms(around.run.terms), slice(around.slice), names(around.names),
      interference(around.interference), builder(around.builder),
      tuple(at.tuple), progress(*std::any_cast<Progress>(&at.thread)),
      state(progress.state) {}

const Function *Thread::callee() const {
  const FunctionId id = at.choices.callee ? at.choices.callee : call().namedAs;
  return id ? &program[id] : nullptr;
}

bool Thread::mayGiveUp() const {
  bool depends = false;
  for (const Binding &operation : callee()->operations)
    program.walk(operation.condition,
                 [&](const Expr &part) { depends |= part.op == Op::Result; });
  return depends;
}

bool Thread::isShared(TermId address) const {
  const TermId base = baseOf(address);
  return !names.of(base) || state.published.contains(base) ||
         (names.is(base, Name::Value) && base != address);
}

bool Thread::isDefinite(TermId identity) const {
  if (names.isVague(identity))
    return false;
  const Address address = terms.address(identity);
  const Term &base = terms[address.base];
  return !address.hasIndex() &&
         (base.kind != Term::Initial || isDefinite(base.left));
}

unsigned Thread::choose(unsigned count) {
  if (count > 1 && around.helper)
    halt();
  if (count <= 1 || !goesOn())
    return 0;
  Answers &given = progress.answers;
  const unsigned answer =
      given.size() < around.answers.size() ? around.answers[given.size()] : 0;
  // The answer may be meant for another fork of the transfer function.
  at.isImpossible = answer >= count;
  given.push_back(answer + 1);
  if (given.size() >= around.answers.size() && answer + 1 < count)
    around.untried.insert(given);
  given.back() = answer;
  return goesOn() ? answer : 0;
}

bool Thread::take(TermId condition, bool holds) {
  if (tuple.facts.valuesOf(terms, condition).single())
    return at.assume(condition, holds);
  const bool isIntricate =
      !names.isVague(condition) && needsSolver(terms, tuple.facts, condition) &&
      llvm::any_of(tuple.facts.all(), [&](const Fact &fact) {
        return shareUnknowns(terms, condition, fact.term);
      });
  const bool asks = isIntricate && around.queriesLeft > 0;
  around.queriesLeft -= asks ? 1 : 0;
  const llvm::SaveAndRestore solving(
      around.run.precision, asks ? Precision::Solved : around.run.precision);
  if (!at.assume(condition, holds))
    return false;
  noteGuess(condition, holds);
  if (isIntricate && !asks)
    doubt("a bad path depends on tests that are too many to compare");
  return true;
}

bool Thread::decide(TermId condition) {
  const auto known = tuple.facts.valuesOf(terms, condition).single();
  const bool holds = known ? *known != 0 : choose(2) == 0;
  at.isImpossible |= !take(condition, holds);
  return holds;
}

// All threads that test one unknown value have to get one answer.
void Thread::noteGuess(TermId condition, bool holds) {
  if (!goesOn())
    return;
  if (names.isVague(condition))
    return doubt(NotFollowed);
  while (terms[condition].is(Op::Equal)) {
    const Term &test = terms[condition];
    const TermId inner = terms.unconverted(test.left);
    const std::optional<int64_t> value = terms.constantValue(test.right);
    if (!value || terms[inner].type != ScalarType::boolean())
      break;
    condition = inner;
    holds = holds == (*value != 0);
  }
  const llvm::ArrayRef<TermId> leaves = terms.leaves(condition);
  builder.result.testsInputs |= llvm::any_of(
      leaves, [&](TermId leaf) { return terms[leaf].kind == Term::Input; });
  if (!state.hasCompany || names.isAnonymous(condition) ||
      !llvm::all_of(leaves, [&](TermId leaf) { return isShared(leaf); }))
    return;
  interference.noteGuess(state.thread, condition);
  if (interference.isGuessedByOthers(state.thread, condition))
    emit({.kind = Action::Decide,
          .resource = builder.resource(Resource::Condition, condition),
          .value = holds ? 1 : 2});
  else if (interference.isRelatedToOthersGuess(state.thread, condition))
    doubt("a bad path depends on how two threads test one value");
}

std::optional<int32_t> Thread::countOf(TermId times) {
  const std::optional<Wide> count = tuple.facts.valuesOf(terms, times).single();
  if (!count || *count > MaxTimes)
    return std::nullopt;
  return static_cast<int32_t>(std::max<Wide>(*count, 0));
}

// The innermost call in the user's code stands for all that it leads to.
EdgeSite Thread::site() const {
  const Activation *outer = &frame();
  for (NodeId node = at.node;;
       node = outer->call, outer = &names[outer->parent]) {
    const FunctionId function = outer->function;
    if (node && !isInLibrary(outer->id) &&
        program.body(function)[node].span != Span())
      return {program.body(function)[node].span, function};
    if (!outer->parent)
      return {program[function].span, function};
  }
}

void Thread::emit(Action action, Span name) {
  takeDoubt();
  progress.edges.push_back({.action = action, .site = site()});
  progress.edges.back().site.name = isInLibrary() ? Span() : name;
}

void Thread::change(TermId key, std::optional<int32_t> expected,
                    int32_t value) {
  emit({.kind = Action::Change,
        .resource = builder.resource(Resource::Variable, key),
        .expected = expected,
        .value = value});
}

ResourceId Thread::lockAt(TermId key) {
  const ResourceId id = builder.resource(Resource::Lock, key);
  if (key &&
      (terms[key].kind == Term::Global || names.is(key, Name::Variables)))
    builder[id].name = program[terms[key].cell()].name;
  return id;
}

void Thread::closeGate(TermId flag) {
  if (!slice.analysis.property.isAcyclic ||
      llvm::is_contained(state.locks, flag))
    return;
  state.locks.insert(llvm::upper_bound(state.locks, flag), flag);
  emit({.kind = Action::Lock, .resource = lockAt(flag), .waits = true});
}

void Thread::openGate(TermId flag) {
  const auto held = llvm::find(state.locks, flag);
  if (held == state.locks.end())
    return;
  state.locks.erase(held);
  emit({.kind = Action::Unlock, .resource = lockAt(flag)});
}

void Thread::renew(TermId identity) {
  emit({.kind = Action::Renew, .object = builder.object(identity)});
}

DoubtId Thread::doubtAbout(llvm::StringRef reason) {
  const Position place = program.source().position(site().span);
  return builder.doubt(fmt::format("{} ({}:{})", reason.str(),
                                   llvm::sys::path::filename(place.file).str(),
                                   place.line));
}

void Thread::doubt(llvm::StringRef reason) {
  if (around.haltsAtDoubts)
    return giveUp(reason);
  emit({});
  progress.edges.back().doubt = doubtAbout(reason);
}

void Thread::doubtWait(llvm::StringRef reason) {
  doubt(reason);
  progress.edges.back().hidesWait = true;
}

void Thread::takeDoubt() {
  const Doubt raised = std::exchange(at.doubt, Doubt::None);
  if (raised == Doubt::GuessedTarget)
    doubt("a bad path depends on the target of an indirect call");
  else if (raised != Doubt::None)
    doubt(raised == Doubt::GuessedExit ? ThrowsUnseen : NotFollowed);
}

bool Thread::isNewPath() const {
  return goesOn() && progress.answers.size() >= around.answers.size();
}

void Thread::halt(PlaceId to) {
  if (around.helper)
    around.isHelperStuck |= goesOn();
  else if (isNewPath())
    builder.connect(around.place, progress.edges,
                    to ? to
                       : builder.graph().addPlace(builder.task(state.thread)));
  at.isImpossible = true;
}

void Thread::giveUp(llvm::StringRef reason) {
  emit({Action::Lost});
  progress.edges.back().doubt = doubtAbout(reason);
  halt(builder.lostPlace(state.thread));
}

bool Thread::anyTerm(bool withAddresses,
                     llvm::function_ref<bool(TermId)> test) const {
  const auto meets = [&](TermId value, TermId address) {
    return (value && test(value)) || (withAddresses && test(address));
  };
  return llvm::any_of(llvm::concat<const Slot>(tuple.variables.all(),
                                               tuple.memory.all()),
                      [&](const Slot &slot) {
                        return meets(slot.value, slot.address);
                      }) ||
         llvm::any_of(tuple.regions,
                      [&](const Region &region) {
                        return meets(region.source, region.address);
                      }) ||
         llvm::any_of(state.locks,
                      [&](TermId key) { return key && test(key); });
}

llvm::DenseSet<TermId> Thread::leavesHeld(bool withAddresses) const {
  llvm::DenseSet<TermId> held;
  anyTerm(withAddresses, [&](TermId term) {
    held.insert(terms.leaves(term).begin(), terms.leaves(term).end());
    return false;
  });
  return held;
}

bool Thread::holds(TermId leaf, bool withAddresses) const {
  return anyTerm(withAddresses, [&](TermId term) {
    return llvm::is_contained(terms.leaves(term), leaf);
  });
}

void Thread::forgetLeaf(TermId leaf) {
  const auto mentions = [&](TermId term) {
    return term && llvm::is_contained(terms.leaves(term), leaf);
  };
  forgetStorage(mentions);
  for (Memory *memory : {&tuple.variables, &tuple.memory})
    for (Slot &slot : memory->edit())
      if (mentions(slot.value))
        slot.value = names.blank(terms[slot.value].type);
  for (Region &region : tuple.regions.edit())
    if (mentions(region.source))
      region = {region.address, region.bytes};
  state.published.erase(leaf);
}

TermId Thread::fresh(Name::Kind kind, ScalarType type, Loss loss,
                     bool isAnonymous) {
  const Spot here{frame().id, at.node};
  const bool isCrowd =
      kind != Name::Vague &&
      (frame().isAnonymous || (state.crowded.contains(here) &&
                               state.turn != ThreadState::NamedTurn::Now));
  for (Name name{kind, here, 0, isAnonymous || isCrowd};; ++name.ordinal) {
    const NameId id = names.intern(name);
    const TermId leaf = names.leaf(id, type, loss);
    if (llvm::is_contained(progress.made, id) ||
        (!isCrowd && (holds(leaf, true) || state.published.contains(leaf) ||
                      state.owned.contains(leaf))))
      continue;
    progress.made.push_back(id);
    if (isCrowd)
      forgetLeaf(leaf);
    tuple.facts.forget([&](const Fact &fact) {
      return llvm::is_contained(terms.leaves(fact.term), leaf);
    });
    return leaf;
  }
}

void Thread::forgetStorage(llvm::function_ref<bool(TermId)> isEnded) {
  const auto liesInside = [&](TermId address) {
    return address && isEnded(baseOf(address));
  };
  const auto isInside = [&](const auto &part) {
    return liesInside(part.address);
  };
  tuple.variables.erase(isInside);
  tuple.memory.erase(isInside);
  tuple.regions.erase(isInside);
  state.counted.eraseIf(liesInside);
  std::erase_if(state.locks, liesInside);
}

void Thread::endStorage(llvm::function_ref<bool(TermId)> isEnded) {
  for (const auto &[base, object] : interference.residents)
    if (isEnded(base))
      renew(object);
  for (const TermId flag : interference.onceFlags)
    if (isEnded(baseOf(flag)))
      change(flag, std::nullopt, OnceToCome);
  forgetStorage(isEnded);
  state.published.eraseIf([&](TermId leaf) {
    return names.is(leaf, Name::Variables) && isEnded(leaf);
  });
}

void Thread::tidy() {
  const auto isGone = [&](TermId term) {
    return llvm::any_of(terms.leaves(term), [&](TermId leaf) {
      return names.of(leaf) && !terms[leaf].isPrivate() &&
             (names.isBlank(leaf) || !holds(leaf, false));
    });
  };
  tuple.memory.erase([&](const Slot &slot) { return isGone(slot.address); });
  tuple.regions.erase(
      [&](const Region &region) { return isGone(region.address); });
  tuple.facts.forget([&](const Fact &fact) { return isGone(fact.term); });
}

void Thread::settle() {
  const FunctionGraph &graph = slice.analysis.graph.graphOf(frame().function);
  const auto next = at.node ? at.current().allSuccessors()
                            : llvm::SmallVector<NodeId, 4>{Body::entry()};
  tuple.variables.erase([&](const Slot &slot) {
    // An object is not lost before its variable is.
    if (terms[slot.address].ordinal != frame().depth ||
        (!program[slot.cell].isTemporary && slice.tracks(slot.cell) &&
         state.owned.contains(terms.unconverted(slot.value))))
      return false;
    return !slice.tracks(slot.cell) || llvm::none_of(next, [&](NodeId node) {
      return graph.liveness.isLive(slot.cell, graph.loops.placeOf(node));
    });
  });
  tuple.objects = {};
  tidy();
  state.owned.eraseIf([&](TermId object) {
    const bool isLost = !holds(object, false);
    if (isLost)
      renew(object);
    return isLost;
  });
}

void Thread::enter(FrameId id, llvm::ArrayRef<TermId> arguments) {
  around.entered.insert(names[id].function);
  at.frame = &names[id];
  at.flow = Transfer::Flow::GoesOn;
  at.node = Body::entry();
  at.bindParameters(arguments);
  at.node = {};
}

} // namespace pathverify::threads
