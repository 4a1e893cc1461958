// The beginnings and ends of threads, and calls that happen once.
#include "unfold/Step.h"

namespace pathverify::threads {

/// Of threads that start threads.
constexpr unsigned MaxGenerations = 6;

/// The object that holds a handle in its first word; none if it is passed as it
/// is.
TermId Step::handleAddress(const Binding &operation, const Calling &calling) {
  if (operation.place == Binding::Written)
    return operand(operation.object, calling);
  return operation.place == Binding::Passed &&
                 (*program)[operation.object].op == Op::Load
             ? operand((*program)[operation.object].left, calling)
             : TermId();
}

void Step::setHandle(const Binding &operation, const Calling &calling,
                     TermId handle) {
  const TermId address = handleAddress(operation, calling);
  if (!address || isNull(address))
    return;
  if (operation.place == Binding::Written)
    return store(address, terms->convert(handle, operation.outputType),
                 program->pointeeCell(operation.outputType));
  // Whichever word the library moves or tests, it finds the handle there.
  const Expr &word = (*program)[operation.object];
  if (const Expr &object = (*program)[word.left]; object.op == Op::Argument)
    if (const uint64_t bytes =
            calling.call.arguments[object.value].pointeeBytes;
        bytes > bytesOf(word.type))
      fill({address, bytes, handle});
  store(address, terms->convert(handle, word.type), word.cell());
}

bool Step::isRunnable(FunctionId task) const {
  return task && !(*program)[task].isNamedBy(slice.property) &&
         (!slice.isVisible(task) || slice.contains(task));
}

/// Without an `operation`, the task is the first function among the arguments,
/// and gets the next pointer.
void Step::start(const Binding *operation, Calling &calling) {
  const llvm::ArrayRef<TermId> given = calling.values.arguments;
  TermId task, argument;
  if (operation) {
    task = operation->task ? operand(operation->task, calling) : TermId();
    argument =
        operation->argument ? operand(operation->argument, calling) : TermId();
  }
  for (const TermId value : operation ? llvm::ArrayRef<TermId>() : given)
    if (!task && (*terms)[value].kind == Term::Function)
      task = value;
    else if (task && !argument && (*terms)[value].type.isPointer)
      argument = value;
  FunctionId function = calling.callee->invocation;
  if (const TermId pointer = task ? terms->unconverted(task) : TermId();
      !function && pointer && (*terms)[pointer].kind == Term::Function)
    function = FunctionId((*terms)[pointer].value);
  if (!isRunnable(function))
    return giveUp("it is not known what a new thread runs");
  unsigned generations = 0;
  for (FrameId at = state.thread; names[at].caller;
       at = names.threadOf(names[at].caller))
    ++generations;
  if (generations == MaxGenerations)
    return giveUp("threads start threads too many times over");

  const TermId handle = fresh(Name::Thread, ScalarType::pointer());
  state.published.insert(handle);
  if (operation && operation->place == Binding::Returned)
    calling.values.result = handle;
  else if (operation)
    setHandle(*operation, calling, handle);
  if (!slice.isVisible(function))
    return escape(argument);
  const FrameId thread =
      names.intern(Frame{state.frame, state.after, function, names.of(handle)});
  around.threads[names.of(handle)].insert(thread);
  if (calling.callee->invocation) {
    calling.hasEntered = true;
    return enter(thread, given);
  }
  publish(argument);
  Step first(around, state, {}, choices);
  first.enter(thread,
              argument ? llvm::ArrayRef(argument) : llvm::ArrayRef<TermId>());
  first.state.thread = thread;
  spawn(std::move(first.state));
}

/// The frame of an invocation passes to the new thread.
void Step::fork() {
  const FrameId thread = state.frame;
  const auto isInFrame = [&](TermId base) {
    return names.isVariableOf(base, thread);
  };
  settle();
  for (const Slot &slot : state.memory.all().vec())
    if (isInFrame(baseOf(slot.address)) && !isInFrame(baseOf(slot.value)))
      publish(slot.value);
  for (const Region &region : std::vector(state.regions))
    if (isInFrame(baseOf(region.address)))
      publish(region.fill);
  ThreadState child = state;
  child.thread = thread;
  state.endStorage(*terms, isInFrame);
  state.frame = names[thread].caller;
  state.after = names[thread].call;
  spawn(std::move(child));
}

void Step::spawn(ThreadState child) {
  if (!goesOn())
    return;
  const FrameId thread = child.thread;
  child.endStorage(*terms, [&](TermId base) {
    return !isShared(base) && !names.isVariableOf(base, thread);
  });
  child.tidy(*terms);
  const llvm::DenseSet<TermId> held = child.leavesHeld(*terms, true);
  for (const TermId leaf : held)
    if (names.is(leaf, Name::Value)) {
      state.published.insert(leaf);
      child.published.insert(leaf);
    }
  child.published.eraseIf([&](TermId leaf) { return !held.contains(leaf); });
  child.locks.clear();
  child.owned = {};
  child.started = child.running = {};
  child.crowded = {};
  child.turn = ThreadState::NamedTurn::ToCome;
  child.exception = {};
  child.hasCompany = true;
  if (!std::exchange(state.hasCompany, true))
    announceAll();

  sharing.note(sharing.publishers, state.thread);
  if (!state.started.insert(thread))
    sharing.note(sharing.restarted, thread);
  state.running.insert(thread);
  const TaskId id = builder.task(thread);
  Task &task = builder.graph().tasks[id.index];
  task.isReplicated = names[thread].isAnonymous;
  const std::vector<FunctionId> &callbacks = current().as<Call>()->callbacks;
  const Function &function = (*program)[names[thread].function];
  if (!function.inSystemHeader)
    task.name = function.name;
  else if (callbacks.size() == 1)
    task.name = (*program)[callbacks.front()].name;
  const int32_t variant = around.addStart(child);
  if (task.isReplicated)
    doubt("a bad path needs more threads than are followed one by one");
  else
    change(names.variable(thread, {}), std::nullopt, variant);
  emit({.kind = Action::Spawn, .task = id});
}

void Step::join(TermId handle, bool awaitsPromise) {
  if (names.is(handle, Name::Promise) && !names.isAnonymous(handle))
    return awaitsPromise ? change(handle, 1, 1) : void();
  if (terms->constantValue(handle) == 0)
    return;
  const auto threads = names.is(handle, Name::Thread)
                           ? around.threads.lookup(names.of(handle))
                           : llvm::SmallSetVector<FrameId, 1>();
  if (threads.empty() && names.is(handle, Name::Thread))
    return;
  if (threads.empty() || names.isAnonymous(handle))
    return doubt("it is not known which thread is joined");
  const auto *own = llvm::find_if(
      threads, [&](FrameId each) { return state.running.contains(each); });
  const FrameId thread =
      own == threads.end() ? threads[choose(threads.size())] : *own;
  emit({.kind = Action::Join, .task = builder.task(thread)});
  // The name is free again, unless what the thread made lives on.
  if (own != threads.end() && !sharing.publishers.contains(thread)) {
    state.running.erase(thread);
    state.published.erase(handle);
  }
}

void Step::once(const Binding &operation, Calling &calling, TermId flag) {
  FunctionId function = calling.callee->invocation;
  if (const Term &task =
          (*terms)[terms->unconverted(operand(operation.task, calling))];
      !function && task.kind == Term::Function)
    function = FunctionId(task.value);
  if (!isRunnable(function) || !isDefinite(flag) || names.isAnonymous(flag))
    return giveUp("it is not known what is called once");
  const Term &base = (*terms)[baseOf(flag)];
  const bool mayBeDoneBefore =
      !base.isPrivate() &&
      (around.root.kind == Root::Callable || base.kind != Term::Global);
  const unsigned way = choose(mayBeDoneBefore ? 3 : 2);
  if (way == 2)
    return doubt("a bad path exists only if a call was made before");
  if (way == 1)
    return change(flag, OnceDone, OnceDone);
  sharing.note(sharing.onceFlags, flag);
  change(flag, OnceToCome, OnceUnderWay);
  if (!slice.isVisible(function))
    return change(flag, std::nullopt, OnceDone);
  calling.hasEntered = true;
  enter(names.intern(Frame{state.frame, state.after, function, {}, flag}),
        calling.values.arguments);
}

void Step::endThread(bool endsProcess) {
  if (endsProcess) {
    emit({Action::EndProcess});
    return stop(Outcome::Halts);
  }
  for (const TermId object : state.owned)
    renew(object);
  // What a function leaves in others' memory is its caller's to finish.
  if (around.root.kind == Root::Callable)
    for (const Slot &slot : state.memory.all().vec())
      if (!(*terms)[baseOf(slot.address)].isPrivate() &&
          names.is(terms->unconverted(slot.value), Name::Object))
        escape(slot.value);
  emit({Action::End});
  stop(Outcome::Ends);
}

} // namespace pathverify::threads
