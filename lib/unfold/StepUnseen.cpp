// Calls that are not followed: what they return, write and get hold of.
#include "unfold/Step.h"

namespace pathverify::threads {

static Role roleOf(const Function *callee) {
  return callee ? callee->role : Role::None;
}

TermId Step::resultOf(const Calling &calling) {
  const Call &call = calling.call;
  const Function *callee = calling.callee;
  ScalarType type = call.result ? (*program)[call.result].type
                    : callee    ? callee->resultType
                                : ScalarType();
  if (type.bits == 0)
    type = ScalarType::integer();
  if (call.isMacro && call.result)
    if (const Slot *slot = state.memory.find(localAddress(call.result));
        slot && !names.isVague(slot->value))
      return slot->value;
  const Role role = roleOf(callee);
  const auto hasOperation = [&](auto isWanted) {
    return callee && llvm::any_of(callee->operations, isWanted);
  };
  if (role == Role::Pure && !call.arguments.empty()) {
    TermId answer = terms->constant(calling.id.index, type);
    for (const TermId argument : calling.values.arguments)
      answer = terms->opaque(-1, answer, argument, type);
    return answer;
  }
  if (type.isPointer &&
      (role == Role::Allocates || role == Role::AllocatesZeroed ||
       hasOperation([](const Binding &operation) {
         return operation.place == Binding::Returned;
       }))) {
    if (!callee->mayThrow && !isInLibrary(state.frame) && isResultTested() &&
        choose(2) == 1)
      return terms->constant(0, type);
    const TermId block = fresh(Name::Block, type);
    if (role == Role::AllocatesZeroed)
      fill({block, 0, terms->constant(0, ScalarType::offset())});
    return block;
  }
  // These answers depend on what the program has done.
  const bool isDetermined =
      (callee && callee->bindings.empty() && callee->operations.empty() &&
       (callee->isPure || callee->isObserver)) ||
      hasOperation([](const Binding &operation) {
        return llvm::is_contained({Sync::Await, Sync::Meet, Sync::Other},
                                  operation.operation());
      });
  return fresh(isDetermined ? Name::Vague : Name::Value, type);
}

void Step::release(TermId block) {
  if (!names.isVague(block) && !isNull(block) && baseOf(block) == block)
    endStorage([&](TermId base) { return base == block; });
}

void Step::escape(TermId value) {
  if (!value || !goesOn() || isLostValue(*terms, value))
    return;
  value = terms->unconverted(value);
  publish(value);
  if (!names.isVague(value))
    sharing.note(sharing.escaped, baseOf(value));
  for (const TermId leaf : reachableFrom(value))
    sharing.note(sharing.escaped, leaf);
}

void Step::handOver(const Calling &calling) {
  const Function *callee = calling.callee;
  const bool isUsers = !callee || !callee->inSystemHeader;
  const bool isDescribed =
      callee && (!callee->bindings.empty() || !callee->operations.empty() ||
                 callee->role != Role::None);
  std::vector<FunctionId> callbacks = calling.call.callbacks;
  for (const auto [argument, given] :
       llvm::zip(calling.call.arguments, calling.values.arguments)) {
    const TermId value = terms->unconverted(given);
    if ((*terms)[value].kind == Term::Function)
      callbacks.emplace_back((*terms)[value].value);
    if (names.is(value, Name::Object) &&
        !(callee && callee->isNamedBy(slice.property)) &&
        (!argument.variadic || (*terms)[value].type.isPointer))
      escape(value);
    // A message may carry objects to another thread.
    if (callee && !callee->operations.empty() && argument.pointeeBytes == 0)
      for (const TermId leaf : reachableFrom(value))
        if (names.is(leaf, Name::Object))
          escape(leaf);
    if (isDescribed || !isUsers || !(*terms)[value].type.isPointer ||
        !argument.writable || isNull(value) || names.isVague(value))
      continue;
    escape(value);
    if (!state.hasCompany || names.is(value, Name::Object))
      continue;
    sharing.note(sharing.escapes, std::pair(value, state.thread));
    const auto first = sharing.escapes.lower_bound({value, FrameId(0)});
    if (const auto second = std::next(first);
        second != sharing.escapes.end() && second->first == value)
      doubt("unseen code may order the threads by what they hand to it");
  }
  for (const FunctionId callback : callbacks) {
    if (slice.calls.leadsToEvents(callback))
      return giveUp("a function with events is handed to unseen code");
    sharing.note(sharing.callbacks, callback);
  }
}

void Step::writeOutputs(const Calling &calling) {
  const Function *callee = calling.callee;
  const bool isOfOtherThread = callee && !callee->operations.empty();
  for (const auto [index, argument, pointer] :
       llvm::enumerate(calling.call.arguments, calling.values.arguments)) {
    if (!isOutput(callee, argument) || names.isVague(baseOf(pointer)) ||
        names.is(baseOf(pointer), Name::Object) ||
        !slice.mayHoldTracked(argument.value) ||
        (callee && slice.isObjectOf(*callee, index)) ||
        (isOfOtherThread && argument.pointeeBytes > sizeof(int64_t)))
      continue;
    if (!calling.call.callbacks.empty())
      return giveUp("a callback may move what unseen code is given");
    // A buffer of characters reaches as far as the callee is told.
    const bool isBuffer = argument.pointeeBytes <= 1;
    fill({pointer, isBuffer ? 0 : argument.pointeeBytes,
          isBuffer || isOfOtherThread
              ? TermId()
              : fresh(Name::Value, ScalarType::offset())});
  }
}

void Step::callDescribed(Calling &calling) {
  const Function *callee = calling.callee;
  const Role role = roleOf(callee);
  const auto bindings = bindingsOf(calling);
  const bool hasOperations = callee && !callee->operations.empty();
  calling.values.result = resultOf(calling);
  const bool runsTask =
      role == Role::StartsThread ||
      (hasOperations &&
       llvm::any_of(callee->operations,
                    [](const Binding &operation) { return !!operation.task; }));
  if (!runsTask && !calling.call.isMacro && !(callee && callee->isPure) &&
      role != Role::Frees) {
    handOver(calling);
    if (!hasOperations || role == Role::Waits)
      writeOutputs(calling);
  }
  // An event of a call that takes or releases a lock happens under that lock.
  synchronise(calling, true);
  if (!calling.hasEntered)
    emitEvents(calling, bindings);
  synchronise(calling, false);
  if (role == Role::StartsThread && !hasOperations)
    start(nullptr, calling);
  if (calling.hasEntered || !goesOn())
    return;
  setResult(calling.call, calling.values.result);
  if (role == Role::Frees && !calling.values.arguments.empty())
    release(calling.values.arguments.front());
  else if (role == Role::EndsThread)
    endThread(false);
  else if (role == Role::Jumps)
    giveUp("a long jump beside other threads is not modelled");
  else if (role == Role::Waits && !hasOperations)
    doubt("it is not known what '" + callee->name + "' waits for");
}

/// Passes over a library's function, and gives up what it may write.
void Step::skip(const Calling &calling) {
  for (const auto [argument, pointer] :
       llvm::zip(calling.call.arguments, calling.values.arguments)) {
    if (!(*terms)[pointer].type.isPointer || names.isVague(baseOf(pointer))) {
      if (names.is(terms->unconverted(pointer), Name::Object))
        escape(pointer);
      continue;
    }
    std::vector<TermId> reached = reachableFrom(pointer);
    for (const TermId leaf : reached) {
      const bool isLibrarys = names.is(leaf, Name::Block) &&
                              isInLibrary(names[names.of(leaf)].made.first);
      if (isLibrarys && argument.writable)
        fill({leaf});
      else if (leaf != baseOf(pointer) && !isLibrarys)
        escape(leaf);
    }
    // A pointer to a scalar may be where a range begins.
    const bool isRange = argument.pointeeBytes <= sizeof(int64_t) &&
                         terms->address(pointer).offset == 0;
    if (argument.writable)
      fill({pointer, isRange ? 0 : argument.pointeeBytes});
  }
  if (calling.call.result)
    setResult(calling.call, vague((*program)[calling.call.result].type));
}

} // namespace pathverify::threads
