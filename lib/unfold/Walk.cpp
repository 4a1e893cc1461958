#include "unfold/Walk.h"

#include "transfer/Accesses.h"
#include "transfer/Calls.h"
#include "transfer/Events.h"
#include "transfer/Lifetimes.h"
#include "unfold/SharedMemory.h"
#include "unfold/Spawning.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify::threads {

/// The turns that are followed one by one of a loop whose bound is not known.
constexpr unsigned OpenTurns = 3;
/// Two names may alternate, as the old and the new value of one variable do.
constexpr unsigned MinCrowdOrdinal = 2;
/// Of one function's calls that are under way together.
constexpr unsigned MaxRecursion = 4;
constexpr unsigned MaxHelperSteps = 2000;
/// As C numbers it.
constexpr int64_t SequentiallyConsistent = 5;

/// Whether there are only so many values like it.
static bool isOfFew(const Terms &terms, TermId value) {
  const Term &term = terms[terms.unconverted(value)];
  if (term.kind == Term::Constant)
    return term.value >= -1 && term.value <= 1;
  return term.kind != Term::Operation && term.kind != Term::Initial;
}

namespace {

class Walk : Thread {
public:
  Walk(Surroundings &around, Transfer &at, Transfer::Sink sink)
      : Thread(around, at), sink(sink) {}

  void advance() {
    const llvm::ArrayRef<Way> all = ways();
    if (!all.empty())
      follow(all[choose(all.size())]);
  }

private:
  llvm::ArrayRef<Way> ways() {
    return slice.waysOn(
        frame().function, at.node,
        at.flow == Transfer::Flow::Unwinds ? at.successors().front() : NodeId(),
        !isInLibrary() && frame().hasHandler);
  }

  void follow(const Way &way) {
    at.flow = Transfer::Flow::GoesOn;
    at.choices = {};
    progress.call = {};
    if (way.isAbrupt) {
      doubt(ThrowsUnseen);
      tuple.exception = {Exception::Unseen};
    }
    at.node = way.node;
    if (way.head && !around.helper)
      goRound(way.head);
    const auto *assign = at.current().as<Assign>();
    progress.isWeak = assign && assign->order &&
                      terms.constantValue(at.valueOf(assign->order)) !=
                          SequentiallyConsistent;
    const auto *exit = at.current().as<Exit>();
    if (exit && !frame().parent && around.run.kind == Root::Main &&
        !(exit->byException && tuple.exception.kind == Exception::ThreadEnd))
      return exit->byException ? halt() : Spawning(*this).endThread(true);
    // A destructor or a handler may call a function while an exception is
    // current.
    const Exception current = tuple.exception;
    std::move(at).execute([&](Transfer &&next) {
      if (exit)
        next.tuple.exception = current;
      Walk(around, next, sink).land();
    });
  }

  void land() {
    // The user's call of a library stands for all that may be thrown inside.
    if (!goesOn() || (at.choices.endsAbruptly && isInLibrary()))
      return;
    if (at.choices.endsAbruptly)
      at.doubt = Doubt::GuessedExit;
    if (at.flow == Transfer::Flow::Enters)
      return callVisible();
    takeDoubt();
    if (at.flow == Transfer::Flow::Leaves && &frame() != around.helper)
      return leave();
    if (const FrameId task = std::exchange(progress.task, {}))
      enter(task, std::exchange(progress.call, {}).arguments);
    if (goesOn())
      sink(std::move(at));
  }

  /// Goes on after the current call; a result that is not given is lost.
  void resume(CallValues values) {
    const Call &made = call();
    at.flow = Transfer::Flow::GoesOn;
    if (!values.result && made.result && !tuple.isAbrupt)
      values.result = vague(program[made.result].type);
    resumeCall(std::move(at), made, std::move(values),
               [&](Transfer &&next) { Walk(around, next, sink).land(); });
  }

  void callVisible() {
    const FunctionId id = at.choices.callee;
    const CallValues values = std::move(at.arguments);
    if (!slice.contains(id)) {
      if (at.doubt == Doubt::None)
        around.missing.insert(id);
      return giveUp("the target of an indirect call is not known");
    }
    takeDoubt();
    const bool hasHandler =
        call().onThrow && (call().hasHandler || frame().hasHandler);
    if (hasHandler && !isInLibrary() &&
        (program[id].inSystemHeader || !slice.isActive(id)) && choose(2) == 1) {
      tuple.exception = {Exception::Unseen};
      tuple.isAbrupt = at.choices.endsAbruptly = true;
      return resume({});
    }
    if (!slice.isActive(id))
      return resume(values);
    unsigned depth = 0;
    for (const Frame *outer = at.frame; outer; outer = outer->caller)
      depth += outer->function == id ? 1 : 0;
    if (depth >= MaxRecursion && (!slice.isHelper(id) || around.helper))
      return giveUp("recursion beside other threads is followed only so deep");
    const Activation &called = names.intern(
        {{id, at.frame, at.node, 0, hasHandler, isResultTested(at)},
         {},
         frame().id});
    if (!slice.isHelper(id) || around.helper) {
      enter(called.id, values.arguments);
      if (goesOn())
        sink(std::move(at));
    } else if (std::optional<Transfer> end = runHelper(called, values)) {
      Walk(around, *end, sink).leave();
    } else {
      skip(values);
      resume(values);
    }
  }

  /// Runs a library's function to its end, if it takes one known path.
  std::optional<Transfer> runHelper(const Activation &called,
                                    const CallValues &values) {
    const llvm::SaveAndRestore helping(around.helper, &called);
    around.isHelperStuck = false;
    Transfer now = at;
    Thread(around, now).enter(called.id, values.arguments);
    for (unsigned steps = 0; steps < MaxHelperSteps; ++steps) {
      around.limits.spend(1);
      llvm::SmallVector<Transfer, 1> next;
      const auto keep = [&](Transfer &&one) { next.push_back(std::move(one)); };
      const llvm::ArrayRef<Way> all = Walk(around, now, keep).ways();
      for (const Way &way : all) {
        Transfer each = now;
        Walk(around, each, keep).follow(way);
      }
      if (next.size() != 1 || around.isHelperStuck)
        break;
      now = std::move(next.front());
      if (now.flow == Transfer::Flow::Leaves)
        return now;
    }
    return std::nullopt;
  }

  /// Passes over a library's function, and gives up what it may write.
  void skip(const CallValues &values) {
    SharedMemory memory(*this);
    for (const auto [argument, pointer] :
         llvm::zip(call().arguments, values.arguments)) {
      if (!terms[pointer].type.isPointer || names.isVague(baseOf(pointer))) {
        if (names.is(terms.unconverted(pointer), Name::Object))
          memory.escape(pointer);
        continue;
      }
      for (const TermId leaf : memory.reachableFrom(pointer)) {
        const bool isLibrarys = names.is(leaf, Name::Block) &&
                                isInLibrary(names[names.of(leaf)].made.first);
        if (isLibrarys && argument.writable)
          fill(at, {leaf}, tuple);
        else if (leaf != baseOf(pointer) && !isLibrarys)
          memory.escape(leaf);
      }
      // A pointer to a scalar may be where a range begins.
      const bool isRange = argument.pointeeBytes <= sizeof(int64_t) &&
                           terms.address(pointer).offset == 0;
      if (argument.writable)
        fill(at, {pointer, isRange ? 0 : argument.pointeeBytes}, tuple);
    }
  }

  void leave() {
    const Activation &left = frame();
    CallValues values;
    if (const CellId result = program.body(left.function).result;
        result && !tuple.isAbrupt) {
      values.result = SharedMemory(*this).load(at.addressOf(result), result,
                                               program[result].type);
      endVariable(at, result);
    }
    if (left.id == state.thread) {
      SharedMemory(*this).escape(values.result);
      if (tuple.isAbrupt && left.parent &&
          tuple.exception.kind != Exception::ThreadEnd)
        doubt("a bad path exists only if an exception may leave a thread");
      return Spawning(*this).endThread(false);
    }
    if (left.once) {
      change(left.once, std::nullopt, tuple.isAbrupt ? OnceToCome : OnceDone);
      openGate(left.once);
    }
    progress.loops.leave(left.id);
    at.frame = left.caller;
    at.node = left.call;
    at.flow = Transfer::Flow::GoesOn;
    at.choices = {.callee = left.function};
    // The call that runs a task has had its events and its result.
    if ((left.once || left.thread) && !tuple.isAbrupt)
      return sink(std::move(at));
    if (!bindingsAt(slice.analysis, call(), left.function).empty())
      for (const Argument &argument : call().arguments)
        values.arguments.push_back(at.valueOf(argument.value));
    resume(std::move(values));
  }

  llvm::DenseSet<TermId> leavesKnown() const {
    llvm::DenseSet<TermId> leaves = leavesHeld(true);
    leaves.insert(state.published.begin(), state.published.end());
    return leaves;
  }

  /// Gives up the numbers that still change, and makes anonymous what still
  /// piles up. True if a value was given up.
  bool widen(const LoopTurns::Turn &previous) {
    for (const TermId leaf : leavesKnown())
      if (const NameId name = names.of(leaf);
          name && names[name].ordinal >= MinCrowdOrdinal &&
          !previous.leaves.contains(leaf))
        state.crowded.insert(names[name].made);
    std::vector<TermId> lost;
    for (const auto part : {&Tuple::variables, &Tuple::memory})
      for (Slot &slot : (tuple.*part).edit())
        if (const Slot *old = (previous.tuple.*part).find(slot.address);
            old && old->value != slot.value && !isOfFew(terms, slot.value))
          lost.push_back(
              std::exchange(slot.value, names.blank(terms[slot.value].type)));
    for (const TermId value : lost)
      SharedMemory(*this).publish(value);
    return !lost.empty();
  }

  void goRound(NodeId head) {
    using enum ThreadState::NamedTurn;
    LoopTurns::Loop &loop = progress.loops.goRound(
        {frame().id, head},
        slice.analysis.graph.graphOf(frame().function).loops.placeOf(head));
    // Tests of a lost value against ever others would pile up.
    if (loop.turns > 1)
      tuple.facts.forget([&](const Fact &fact) {
        return names.isVague(fact.term) && !fact.values.single() &&
               fact.values.parts().size() > 1;
      });
    const bool isCounted = loop.isCounted.value_or(false);
    const unsigned limit = isCounted ? around.limits.countedTurns : OpenTurns;
    if (loop.turns >= limit && loop.previous) {
      builder.result.cutsCountedLoop |= widen(*loop.previous) && isCounted;
      if (state.turn == Now)
        state.turn = Past;
      else if (state.turn == ToCome && state.crowded.size() != 0 &&
               choose(2) == 1)
        state.turn = Now;
    }
    if (loop.turns + 1 >= limit)
      loop.previous = std::make_shared<LoopTurns::Turn>(tuple, leavesKnown());
    if (loop.turns < limit)
      loop.isCounted.reset();
  }

  Transfer::Sink sink;
};

} // namespace

void walkOn(Surroundings &around, Transfer at, Transfer::Sink sink) {
  Walk(around, at, sink).advance();
}

} // namespace pathverify::threads
