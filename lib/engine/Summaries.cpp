// The half of state propagation that deals with calls and returns.
#include "engine/Lifetimes.h"
#include "engine/SkippedCalls.h"
#include "engine/StatePropagation.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// A recursion that hands down the addresses of its locals has no fixpoint.
constexpr uint32_t MaxActivations = 4;

void StatePropagation::call(State &&state, const Call &call) {
  CallValues values;
  for (const Argument &argument : call.arguments)
    values.arguments.push_back(state.valueOf(argument.value));
  for (const Target &target : targetsOf(state, call, values)) {
    Calling calling{state, values};
    Choices &choices = calling.state.move.choices;
    choices.callee = target.function;
    choices.receiverOffset = target.receiverOffset;
    if (target.isGuess)
      calling.state.tuple.doubt = Doubt::GuessedTarget;
    if (mustEnter(calling.state, call, target.function, values))
      enter(std::move(calling), call, target);
    else
      passOver(std::move(calling), call, target.function);
  }
}

/// Goes on where the current exception or jump leaves the call.
void StatePropagation::unwind(State &&state, const Call &call) {
  const bool isJump = state.tuple.exception.isJump;
  if (const NodeId next = isJump ? call.onJump : call.onThrow)
    flow(std::move(state), next);
  else if (isJump)
    leave(std::move(state), true);
  else
    run.hasCompletePath = true;
}

void StatePropagation::endAbruptly(const State &state, const Call &call,
                                   FunctionId id) {
  const Function *callee = id ? &analysis.program[id] : nullptr;
  const bool isNamed = callee && !callee->bindings.empty();
  const bool isLibrary = callee && callee->inSystemHeader;
  const auto endBy = [&](Exception exception, bool isGuess) {
    State ending = state;
    ending.tuple.exception = exception;
    ending.move.choices.endsAbruptly = true;
    if (isGuess)
      ending.tuple.doubt = Doubt::GuessedExit;
    unwind(std::move(ending), call);
  };
  if (call.onThrow && (call.hasHandler || state.context->hasHandler) &&
      !(isNamed && isLibrary) &&
      (!callee || analysis.calls.reach(id).throwsUnseen))
    endBy({.isUnseen = true}, isNamed);
  if (callee && callee->role == Role::Jumps)
    endBy({.isJump = true}, false);
  else if (call.onJump && !isLibrary &&
           (!callee || analysis.calls.reach(id).halts ||
            !analysis.calls.reach(id).unseen.empty()))
    endBy({.isJump = true}, true);
}

void StatePropagation::passOver(Calling &&calling, const Call &call,
                                FunctionId callee) {
  applyEffects(calling, call, callee);
  endAbruptly(calling.state, call, callee);
  const auto bindings = bindingsAt(analysis, call, callee);
  calling.values.result = unknownResult(calling.state, call, callee,
                                        calling.values, !bindings.empty());
  const Role role = callee ? analysis.program[callee].role : Role::None;
  const auto finish = [&](Calling &done) {
    State &state = done.state;
    if (role == Role::EndsThread)
      leaveUnseen(state, "the thread ends");
    if (role == Role::EndsThread || role == Role::NoReturn ||
        role == Role::Jumps) {
      run.hasCompletePath = true;
      return;
    }
    if (call.result && (done.values.result || !call.isMacro))
      state.store(
          {state.addressOf(call.result), done.values.result, call.result});
    flowOn(std::move(state));
  };
  if (bindings.empty()) {
    finish(calling);
    return;
  }
  for (Calling &done : emitEvents(std::move(calling), call, bindings))
    finish(done);
}

static bool isUnderWay(const Context *context, FunctionId function) {
  for (; context; context = context->parent)
    if (context->function == function)
      return true;
  return false;
}

/// The first number that no local of `function` within reach has.
static uint32_t freeActivation(const State &state, FunctionId function,
                               llvm::ArrayRef<Slot> arguments) {
  Analysis &analysis = state.analysis();
  uint32_t activation = 0;
  const auto avoid = [&](TermId root) {
    for (const TermId leaf : analysis.terms.leaves(root)) {
      const Term &term = analysis.terms[leaf];
      if (term.kind == Term::Local &&
          analysis.program[term.cell()].owner == function)
        activation = std::max(activation, term.ordinal + 1);
    }
  };
  state.tuple.forEachTerm(avoid);
  for (const Slot &argument : arguments)
    if (argument.value)
      avoid(argument.value);
  return activation;
}

/// The values of the callee's parameters, as far as they are worth keeping.
static std::vector<Slot> parametersFor(State &state, const Call &call,
                                       const Target &target) {
  Analysis &analysis = state.analysis();
  std::vector<Slot> slots;
  for (const auto [index, cell] :
       llvm::enumerate(analysis.program.body(target.function).parameters)) {
    if (index >= call.arguments.size())
      break;
    Slot slot = state.slotFor(call.arguments[index].value, cell);
    if (!slot.value ||
        !(analysis.alphabet.tracks(cell) || state.matters(slot.value)))
      continue;
    slot.value =
        analysis.terms.convert(slot.value, analysis.program[cell].type);
    if (index == call.receiver && target.receiverOffset != 0)
      slot.value = analysis.terms.advance(slot.value, target.receiverOffset);
    slots.push_back(slot);
  }
  return slots;
}

/// The callee can reach its variadic arguments only in ways that are not
/// modelled. It may do anything to them, and give them back under a new name.
static void handOverVariadic(State &state, const Call &call, FunctionId callee,
                             const CallValues &values) {
  Analysis &analysis = state.analysis();
  // A number is mostly there to be printed.
  const bool usesNumbers =
      analysis.calls.reach(callee).hasEvents() ||
      (call.result && analysis.alphabet.isIdentity(call.result));
  for (const auto [argument, value] :
       llvm::zip(call.arguments, values.arguments)) {
    if (!argument.variadic || !value ||
        !(usesNumbers || analysis.terms[value].type.isPointer))
      continue;
    state.lose(value);
    if (Object *object = state.created(); object && object->identity == value)
      object->handed = true;
  }
}

void StatePropagation::enter(Calling &&calling, const Call &call,
                             const Target &target) {
  State &state = calling.state;
  const FunctionId callee = target.function;
  const Body &body = analysis.program.body(callee);
  if (call.result && body.result && analysis.alphabet.isIdentity(call.result))
    run.isOutdated |= analysis.alphabet.addIdentity(body.result);
  handOverVariadic(state, call, callee, calling.values);
  const std::vector<Slot> parameters = parametersFor(state, call, target);
  const bool isRecursive = isUnderWay(state.context, callee);
  if (isRecursive && !turns.mayRecurse(state, callee))
    return;
  Caller caller{state.move.from, state.move.choices,
                splitOffFrame(state, parameters, isRecursive)};

  const Reach &reach = analysis.calls.reach(callee);
  Summary opened{{
      .function = callee,
      .activation = freeActivation(state, callee, parameters),
      .pinned =
          sharedLeaves(analysis.terms, state.tuple, parameters, caller.frame),
      .hasHandler =
          call.onThrow && (call.hasHandler || state.context->hasHandler),
      .isResultTested = reach.hasEvents() && isResultTested(state, call),
      .parent = state.context,
      .call = &call,
      .values = std::move(calling.values),
      .entry = state.move,
  }};
  if (opened.activation > MaxActivations) {
    state.reportLimit("a recursion hands down its own variables");
    return;
  }
  state.context = &opened;
  for (Slot slot : parameters) {
    slot.address = state.addressOf(slot.cell);
    state.store(slot);
  }
  if (isRecursive && !turns.isUnrolled(callee))
    state.widen([](CellId) { return true; });

  const Tuple *entry = tuples.intern(std::move(state.tuple));
  SummaryKey key{callee,
                 entry,
                 opened.pinned,
                 opened.activation,
                 opened.hasHandler,
                 opened.isResultTested};
  const auto [found, isNew] =
      summaries.try_emplace(std::move(key), std::move(opened));
  Summary &summary = found->second;
  summary.callers.push_back(std::move(caller));
  for (const EndingId ending : summary.endings)
    returns.emplace_back(&summary, summary.callers.size() - 1, ending);
  if (isNew) {
    summaryOf[&summary] = &summary;
    flow(State(run, summary, Body::entry(), *entry, {}), Body::entry());
  }
}

void StatePropagation::leave(State &&state, bool isAbrupt) {
  const Context &context = *state.context;
  const Exception exception = state.tuple.exception;
  if (state.isInRoot() && isAbrupt &&
      (exception.isUnseen || exception.isJump)) {
    if (exception.isJump)
      leaveUnseen(state, "a jump leaves the function");
    return;
  }
  const CellId result =
      isAbrupt ? CellId() : analysis.program.body(context.function).result;
  endStorage(state, [&](TermId base) {
    const Term &term = analysis.terms[base];
    return term.kind == Term::Local && term.cell() != result &&
           analysis.program[term.cell()].owner == context.function &&
           base == state.addressOf(term.cell());
  });
  const bool goesOn = forgetUnreachable(state);
  run.hasCompletePath |= !goesOn || state.isInRoot();
  if (!goesOn)
    return;
  if (state.isInRoot()) {
    ++run.completePaths;
    leaveRoot(state);
    return;
  }
  if (!turns.mayReturn(state))
    return;

  const Tuple *tuple = tuples.intern(std::move(state.tuple));
  // No node has these numbers, so they can stand for the two kinds of end.
  if (!seen.insert({&context, NodeId(NodeId::None - (isAbrupt ? 3 : 4)), tuple})
           .second)
    return;
  Summary &summary = *summaryOf[&context];
  summary.endings.emplace_back(trail.endings.size());
  state.move.graph = nullptr;
  trail.endings.push_back({tuple, isAbrupt, std::move(state.move)});
  for (size_t caller = 0; caller < summary.callers.size(); ++caller)
    returns.emplace_back(&summary, caller, summary.endings.back());
}

/// Takes the callee's result out of the tuple, as a value for `call.result`.
static Slot takeResult(State &state, const Call &call, CellId returned) {
  Slot slot{.cell = call.result};
  if (!returned)
    return slot;
  const TermId address = state.addressOf(returned);
  if (const Slot *found = state.tuple.memory.find(address)) {
    slot.value = found->value;
    slot.history = found->history;
  }
  state.tuple.memory.erase(
      [&](const Slot &other) { return other.address == address; });
  return slot;
}

void StatePropagation::resume(const Summary &callee, const Caller &caller,
                              EndingId id) {
  const Ending &ending = trail.endings[id.index];
  const Visit &visit = trail[caller.visit];
  const Call &call =
      *analysis.program.body(visit.context->function)[visit.node].as<Call>();
  const Tuple ended =
      avoidClashes(analysis.terms, *ending.tuple, callee.pinned, caller.frame);
  State state(run, *visit.context, visit.node, ended, caller.visit);
  state.move.choices = caller.choices;
  state.move.calleeEnding = id;
  const CellId returned = analysis.program.body(callee.function).result;
  Slot result = takeResult(state, call, returned);
  if (!restoreFrame(state, caller.frame))
    return;
  if (ending.isAbrupt) {
    unwind(std::move(state), call);
    return;
  }
  state.tuple.exception = caller.frame.kept.exception;
  if (call.result) {
    const ScalarType type = analysis.program[call.result].type;
    if (result.value) {
      result.value = analysis.terms.convert(result.value, type);
    } else if (analysis.alphabet.isConstrained(call.result)) {
      // An identity without a slot is no object.
      const bool isNoObject =
          returned && analysis.alphabet.isIdentity(returned);
      result.value =
          state.fresh(isNoObject ? Term::Foreign : Term::Symbol, type);
    }
    result.address = state.addressOf(call.result);
    state.store(result);
  }
  // Other bindings of a searched function: the events of constraints.
  const auto bindings = bindingsAt(analysis, call, callee.function);
  if (bindings.empty()) {
    flowOn(std::move(state));
    return;
  }
  CallValues values{.arguments =
                        decltype(values.arguments)(call.arguments.size()),
                    .result = result.value};
  if (!values.result)
    values.result = unknownResult(state, call, callee.function, values, true);
  for (const auto [argument, value] :
       llvm::zip(call.arguments, values.arguments))
    value = state.valueOf(argument.value);
  for (Calling &done : emitEvents({std::move(state), values}, call, bindings))
    flowOn(std::move(done.state));
}

} // namespace pathverify
