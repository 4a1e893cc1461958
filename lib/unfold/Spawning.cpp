#include "unfold/Spawning.h"

#include "transfer/Accesses.h"
#include "unfold/SharedMemory.h"

namespace pathverify::threads {

/// Of threads that start threads.
constexpr unsigned MaxGenerations = 6;

void Spawning::fillWith(TermId address, uint64_t bytes, TermId handle) {
  constexpr ScalarType Word = ScalarType::pointer();
  for (uint64_t offset = 0;
       offset + terms.bytesOf(Word) <= bytes && !isNull(address);
       offset += terms.bytesOf(Word))
    write(at, {terms.advance(address, static_cast<int64_t>(offset)),
               terms.convert(handle, Word), program.pointeeCell(Word)});
}

/// Unless the handle is passed as it is, an object holds it in its first word.
void Spawning::setHandle(const Binding &operation, TermId handle) {
  if (operation.place == Binding::Written) {
    if (const TermId address = operand(operation.object); !isNull(address))
      write(at, {address, terms.convert(handle, operation.outputType),
                 program.pointeeCell(operation.outputType)});
    return;
  }
  if (operation.place != Binding::Passed ||
      program[operation.object].op != Op::Load)
    return;
  const Expr &word = program[operation.object];
  const TermId address = operand(word.left);
  if (const Expr &object = program[word.left];
      object.op == Op::Argument &&
      call().arguments[object.value].pointeeBytes > terms.bytesOf(word.type))
    fillWith(address, call().arguments[object.value].pointeeBytes, handle);
  if (!isNull(address))
    write(at, {address, terms.convert(handle, word.type), word.cell()});
}

FrameId Spawning::frameOf(FunctionId task, NameId thread, TermId once) {
  const Frame called{task, at.frame, at.node, 0,
                     !thread && (call().hasHandler || frame().hasHandler)};
  return names.intern({called, {}, frame().id, thread, once}).id;
}

bool Spawning::isRunnable(FunctionId task) const {
  if (task && slice.isVisible(task) && !slice.contains(task))
    around.missing.insert(task);
  return task && !program[task].isNamedBy(slice.property) &&
         !around.missing.contains(task);
}

/// Without an `operation`, the task is the first function among the arguments,
/// and gets the next pointer.
void Spawning::start(const Binding *operation) {
  const llvm::ArrayRef<TermId> given = progress.call.arguments;
  if (operation && operation->times && countOf(operand(operation->times)) != 1)
    return giveUp("one call that starts several threads is not modelled");
  TermId task, argument;
  if (operation) {
    task = operation->task ? operand(operation->task) : TermId();
    argument = operation->argument ? operand(operation->argument) : TermId();
  }
  for (const TermId value : operation ? llvm::ArrayRef<TermId>() : given)
    if (!task && terms[value].kind == Term::Function)
      task = value;
    else if (task && !argument && terms[value].type.isPointer)
      argument = value;
  FunctionId function = callee()->invocation;
  if (const TermId pointer = task ? terms.unconverted(task) : TermId();
      !function && pointer && terms[pointer].kind == Term::Function)
    function = FunctionId(terms[pointer].value);
  if (!isRunnable(function))
    return giveUp("it is not known what a new thread runs");
  unsigned generations = 0;
  for (FrameId older = state.thread; names[older].parent;
       older = names.threadOf(names[older].parent))
    ++generations;
  if (generations == MaxGenerations)
    return giveUp("threads start threads too many times over");

  const TermId handle = fresh(Name::Thread, ScalarType::pointer());
  state.published.insert(handle);
  if (operation && operation->place == Binding::Returned)
    progress.call.result = handle;
  else if (operation)
    setHandle(*operation, handle);
  if (!slice.isVisible(function))
    return SharedMemory(*this).escape(argument);
  const FrameId thread = frameOf(function, names.of(handle), {});
  around.threads[names.of(handle)].insert(thread);
  if (callee()->invocation) {
    progress.task = thread;
    return;
  }
  SharedMemory(*this).publish(argument);
  Transfer first = at;
  Thread child(around, first);
  child.enter(thread,
              argument ? llvm::ArrayRef(argument) : llvm::ArrayRef<TermId>());
  spawn(child);
}

TaskId Spawning::startInterrupt(FunctionId handler) {
  const TermId handle = fresh(Name::Thread, ScalarType::pointer());
  state.published.insert(handle);
  const FrameId thread = frameOf(handler, names.of(handle), {});
  // Each run sees what the one before has written.
  interference.note(interference.restarted, thread);
  Transfer first = at;
  Thread child(around, first);
  child.enter(thread, {});
  spawn(child);
  return builder.task(thread);
}

/// The frame of an invocation passes to the new thread.
void Spawning::fork() {
  const Activation &thread = frame();
  const auto isInFrame = [&](TermId base) {
    return names.isVariableOf(base, thread.id);
  };
  settle();
  const Tuple known = tuple;
  for (const Slot &slot :
       llvm::concat<const Slot>(known.variables.all(), known.memory.all()))
    if (isInFrame(baseOf(slot.address)) && !isInFrame(baseOf(slot.value)))
      SharedMemory(*this).publish(slot.value);
  Transfer child = at;
  forgetStorage(isInFrame);
  at.frame = thread.caller;
  at.node = thread.call;
  spawn({around, child});
}

void Spawning::spawn(Thread child) {
  if (!goesOn())
    return;
  const FrameId thread = child.frame().id;
  child.forgetStorage([&](TermId base) {
    return !isShared(base) && !names.isVariableOf(base, thread);
  });
  child.state = {
      .thread = thread, .hasCompany = true, .counted = child.state.counted};
  child.tuple.exception = {};
  child.tuple.objects = {};
  child.tidy();
  for (const TermId leaf : child.leavesHeld(true)) {
    if (names.is(leaf, Name::Value))
      state.published.insert(leaf);
    if (state.published.contains(leaf))
      child.state.published.insert(leaf);
  }
  if (!std::exchange(state.hasCompany, true))
    SharedMemory(*this).announceAll();

  interference.note(interference.publishers, state.thread);
  if (!state.started.insert(thread))
    interference.note(interference.restarted, thread);
  state.running.insert(thread);
  const TaskId id = builder.task(thread);
  Task &task = builder.graph().tasks[id.index];
  task.isReplicated = names[thread].isAnonymous;

  const Function &function = program[names[thread].function];
  if (!function.inSystemHeader)
    task.name = function.name;
  else if (call().callbacks.size() == 1)
    task.name = program[call().callbacks.front()].name;
  const int32_t variant = around.addStart(child.situation());
  if (task.isReplicated)
    doubt("a bad path needs more threads than are followed one by one");
  else
    change(names.startOf(thread), std::nullopt, variant);
  emit({.kind = Action::Spawn, .task = id});
}

void Spawning::join(TermId handle, bool awaitsPromise) {
  if (names.is(handle, Name::Promise) && !names.isAnonymous(handle))
    return awaitsPromise
               ? emit({.kind = Action::Change,
                       .resource = builder.resource(Resource::Variable, handle),
                       .expected = 1,
                       .value = 1,
                       .waits = true})
               : void();
  if (terms.constantValue(handle) == 0)
    return;
  const auto threads = names.is(handle, Name::Thread)
                           ? around.threads.lookup(names.of(handle))
                           : llvm::SmallSetVector<FrameId, 1>();
  if (threads.empty() && names.is(handle, Name::Thread))
    return;
  if (interference.detached.contains(handle))
    return doubt("a detached thread is joined");
  if (threads.empty() || names.isAnonymous(handle))
    return doubtWait("it is not known which thread is joined");
  const auto *own = llvm::find_if(
      threads, [&](FrameId each) { return state.running.contains(each); });
  const FrameId thread =
      own == threads.end() ? threads[choose(threads.size())] : *own;
  emit({.kind = Action::Join,
        .task = builder.task(thread),
        .waits = awaitsPromise || !mayGiveUp()});
  // The name is free again, unless what the thread made lives on.
  if (own != threads.end() && !interference.publishers.contains(thread)) {
    state.running.erase(thread);
    state.published.erase(handle);
  }
}

void Spawning::once(const Binding &operation, TermId flag) {
  FunctionId function = callee()->invocation;
  if (const Term &task = terms[terms.unconverted(operand(operation.task))];
      !function && task.kind == Term::Function)
    function = FunctionId(task.value);
  if (!isRunnable(function) || !isDefinite(flag) || names.isAnonymous(flag))
    return giveUp("it is not known what is called once");
  const Term &base = terms[baseOf(flag)];
  const bool mayBeDoneBefore =
      !base.isPrivate() &&
      (around.run.kind == Root::Callable || base.kind != Term::Global);
  const unsigned way = choose(mayBeDoneBefore ? 3 : 2);
  if (way == 2)
    return doubt("a bad path exists only if a call was made before");
  closeGate(flag);
  if (way == 1) {
    change(flag, OnceDone, OnceDone);
    return openGate(flag);
  }
  interference.note(interference.onceFlags, flag);
  change(flag, OnceToCome, OnceUnderWay);
  if (!slice.isVisible(function)) {
    change(flag, std::nullopt, OnceDone);
    return openGate(flag);
  }
  progress.task = frameOf(function, {}, flag);
  progress.call.result = terms.constant(0, ScalarType::integer());
}

void Spawning::endThread(bool endsProcess) {
  if (endsProcess) {
    emit({Action::EndProcess});
    return halt();
  }
  for (const TermId object : state.owned)
    renew(object);
  if (around.run.kind == Root::Callable)
    SharedMemory(*this).leaveToCaller();
  emit({Action::End});
  halt(builder.graph()[builder.task(state.thread)].end);
}

} // namespace pathverify::threads
