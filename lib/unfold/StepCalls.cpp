// Calls that are followed into their bodies, and the returns from them.
#include "unfold/Step.h"

#include "graph/ResultUse.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify::threads {

/// Of one function's calls that are under way together.
constexpr unsigned MaxRecursion = 4;
constexpr unsigned MaxHelperSteps = 2000;

bool Step::isResultTested() const {
  for (Spot at{state.frame, state.after};;
       at = {names[at.first].caller, names[at.first].call}) {
    const ResultUse use = useOfResult(*program, bodyOf(at.first), at.second);
    if (use != ResultUse::Returned || at.first == state.thread)
      return use == ResultUse::Tested;
  }
}

bool Step::isUnderHandler() const {
  for (FrameId frame = state.frame; frame != state.thread;
       frame = names[frame].caller)
    if (bodyOf(names[frame].caller)[names[frame].call].as<Call>()->hasHandler)
      return true;
  return false;
}

/// None for unseen code.
FunctionId Step::targetOf(const Call &call, CallValues &values) {
  const auto isNamed = [&](FunctionId function) {
    return function && ((*program)[function].isNamedBy(slice.property) ||
                        !(*program)[function].operations.empty());
  };
  if ((!call.pointer && !call.dynamicType) || isNamed(call.callee))
    return call.callee;
  if (isNamed(call.namedAs))
    return {};
  const TermId value = terms->unconverted(
      valueOf(call.pointer ? call.pointer : call.dynamicType));
  const Term &term = (*terms)[value];
  if (call.pointer && term.kind == Term::Function)
    return FunctionId(term.value);
  if (call.pointer && isNull(value))
    stop(Outcome::Halts);
  if (call.dynamicType && term.kind == Term::Constant)
    if (const Dispatch found =
            program->source().dispatch(call.callee, TypeId(term.value));
        found.function) {
      TermId &receiver = values.arguments[call.receiver];
      receiver = terms->advance(receiver, found.receiverOffset);
      return found.function;
    }
  std::vector<FunctionId> targets = call.candidates;
  if (!call.candidatesComplete && call.pointer && names.isVague(value))
    llvm::append_range(targets, slice.eventfulMentions(call.arguments.size()));
  if (!call.candidatesComplete || targets.empty())
    targets.emplace_back();
  if (targets.size() > 1 && llvm::any_of(targets, [&](FunctionId target) {
        return target && slice.isActive(target);
      }))
    doubt("a bad path depends on the target of an indirect call");
  return targets[choose(targets.size())];
}

void Step::call(const Call &call) {
  Calling calling{call};
  for (const Argument &argument : call.arguments)
    calling.values.arguments.push_back(
        slice.tracksAll(argument.value)
            ? valueOf(argument.value)
            : vague((*program)[argument.value].type));
  calling.id = targetOf(call, calling.values);
  const FunctionId named = calling.id ? calling.id : call.namedAs;
  calling.callee = named ? &(*program)[named] : nullptr;
  if (!goesOn())
    return;
  const bool mayThrow = call.onThrow && (call.hasHandler || isUnderHandler());
  const bool isFollowed = calling.id && slice.isVisible(calling.id);
  if (isFollowed && !slice.contains(calling.id))
    return giveUp("the target of an indirect call is not known");
  if (mayThrow && !isInLibrary(state.frame) &&
      (!isFollowed || calling.callee->inSystemHeader ||
       !slice.isActive(calling.id)) &&
      choose(2) == 1) {
    doubt("a bad path exists only if unseen code throws or jumps");
    state.exception = {};
    state.isUnwinding = true;
    if (choose(2) == 1)
      return;
  }
  if (!isFollowed)
    return callDescribed(calling);
  emitEvents(calling, bindingsOf(calling));
  if (state.isUnwinding && slice.isActive(calling.id))
    return stop(Outcome::Impossible);
  callVisible(calling);
}

void Step::enter(FrameId frame, llvm::ArrayRef<TermId> arguments) {
  around.entered.insert(names[frame].function);
  state.frame = frame;
  state.after = {};
  for (const auto [parameter, value] :
       llvm::zip(bodyOf(frame).parameters, arguments))
    if (slice.tracks(parameter))
      store(localAddress(parameter),
            terms->convert(value, (*program)[parameter].type), parameter);
}

void Step::callVisible(const Calling &calling) {
  if (!slice.isActive(calling.id)) {
    const Cell *result =
        calling.call.result ? &(*program)[calling.call.result] : nullptr;
    return setResult(calling.call, result ? vague(result->type) : TermId());
  }
  unsigned depth = 0;
  for (FrameId frame = state.frame; frame; frame = names[frame].caller)
    depth += names[frame].function == calling.id ? 1 : 0;
  if (depth >= MaxRecursion && !slice.isHelper(calling.id))
    return giveUp("recursion beside other threads is followed only so deep");
  const FrameId frame =
      names.intern(Frame{state.frame, state.after, calling.id});
  if (!slice.isHelper(calling.id) || (isInHelper && depth < MaxRecursion))
    enter(frame, calling.values.arguments);
  else if (isInHelper)
    stop(Outcome::Impossible);
  else if (!runHelper(frame, calling.values.arguments))
    skip(calling);
}

/// Runs a library's function to its end. False, with nothing changed, if it
/// does not take one known path.
bool Step::runHelper(FrameId frame, llvm::ArrayRef<TermId> arguments) {
  const llvm::SaveAndRestore helping(isInHelper, true);
  const ThreadState before = state;
  const size_t edgesBefore = edges.size();
  enter(frame, arguments);
  for (unsigned steps = 0;
       goesOn() && state.frame != before.frame && steps < MaxHelperSteps;
       ++steps)
    advance();
  if (goesOn() && state.frame == before.frame)
    return true;
  state = before;
  edges.truncate(edgesBefore);
  outcome = Outcome::GoesOn;
  return false;
}

void Step::setResult(const Call &call, TermId value) {
  if (value && call.result && slice.tracks(call.result))
    store(localAddress(call.result),
          terms->convert(value, (*program)[call.result].type), call.result);
}

void Step::leave(const Exit &exit) {
  const FrameId frame = state.frame;
  const Frame &left = names[frame];
  const CellId resultCell = bodyOf(frame).result;
  const TermId result =
      resultCell && !exit.byException && slice.tracks(resultCell)
          ? recall(localAddress(resultCell), resultCell,
                   (*program)[resultCell].type)
          : TermId();
  const bool endsMain = !left.caller && around.root.kind == Root::Main;
  if (endsMain && exit.byException)
    return stop(Outcome::Halts);
  if (endsMain)
    return endThread(true);
  if (frame == state.thread)
    escape(result);
  endStorage([&](TermId base) { return names.isVariableOf(base, frame); });
  if (frame == state.thread) {
    if (exit.byException && left.caller)
      doubt("a bad path exists only if an exception may leave a thread");
    return endThread(false);
  }
  if (left.once)
    change(left.once, std::nullopt, exit.byException ? OnceToCome : OnceDone);
  loops.leave(frame);
  state.frame = left.caller;
  state.after = left.call;
  state.isUnwinding = exit.byException;
  const Call &call = *current().as<Call>();
  if (call.result && !exit.byException)
    setResult(call, left.once ? terms->constant(0, ScalarType::integer())
                    : result  ? result
                              : vague((*program)[call.result].type));
}

} // namespace pathverify::threads
