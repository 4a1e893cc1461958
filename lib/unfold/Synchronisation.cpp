#include "unfold/Synchronisation.h"

#include "transfer/Events.h"
#include "unfold/SharedMemory.h"
#include "unfold/Spawning.h"

namespace pathverify::threads {

constexpr unsigned MaxLockDepth = 8;
constexpr llvm::StringLiteral UnknownPartner =
    "it is not known what a thread waits for";

/// Whether it comes before the call's events.
static bool comesFirst(Sync operation) {
  return llvm::is_contained({Sync::Join, Sync::Await, Sync::Lock,
                             Sync::LockShared, Sync::Wait, Sync::AwaitChange},
                            operation);
}

static bool dependsOnResult(const Program &program, const Binding &operation) {
  bool depends = false;
  program.walk(operation.condition,
               [&](const Expr &part) { depends |= part.op == Op::Result; });
  return depends;
}

namespace {

class Synchronisation : Thread {
public:
  explicit Synchronisation(const Thread &thread) : Thread(thread) {}
  void run(bool acquires);

private:
  bool succeeds(const Binding &operation);
  std::optional<int32_t> timesOf(const Binding &operation) {
    return operation.times ? countOf(operand(operation.times)) : 1;
  }
  void operate(const Binding &operation);
  TermId keyOf(const Binding &operation);
  void fail(const Binding &operation, TermId key);
  void lock(TermId key, Action::Kind kind, Span name);
  void unlock(TermId key, Span name);
  void setCount(const Binding &operation, TermId key,
                std::optional<int32_t> number);
  /// None if its count is not known.
  ResourceId counter(TermId key);
  bool mayBeSignalledUnseen(TermId key);
  void count(const Binding &binding, TermId key);
  void meet(TermId key, Span name);
};

} // namespace

void synchronise(const Thread &thread, bool isBeforeEvents) {
  Synchronisation(thread).run(isBeforeEvents);
}

bool Synchronisation::succeeds(const Binding &operation) {
  if (operation.condition && !decide(operand(operation.condition)))
    return false;
  if (!operation.assumed)
    return true;
  const TermId assumed = operand(operation.assumed);
  if (isResultTested(at) && !isInLibrary())
    return decide(assumed);
  around.run.notes.set(Notes::AssumesSuccess);
  at.isImpossible |= !at.assume(assumed, true);
  return true;
}

/// One call may switch several interrupts.
static ExprId subjectOf(const Binding &operation) {
  return operation.object ? operation.object : operation.times;
}

void Synchronisation::run(bool acquires) {
  const std::vector<Binding> &operations = callee()->operations;
  // Among themselves they keep their order.
  const auto firstLate = llvm::find_if(operations, [](const Binding &each) {
    return !comesFirst(each.operation());
  });
  llvm::SmallDenseSet<std::pair<EventId, ExprId>, 2> done;
  for (const Binding &operation :
       acquires ? llvm::make_range(operations.begin(), firstLate)
                : llvm::make_range(firstLate, operations.end())) {
    if (!goesOn() || progress.task || !appliesTo(program, operation, call()) ||
        done.contains({operation.event, subjectOf(operation)}))
      continue;
    // Another pattern may be meant for these arguments.
    if (operation.condition && !dependsOnResult(program, operation) &&
        operation.operation() != Sync::Start &&
        !decide(operand(operation.condition)))
      continue;
    done.insert({operation.event, subjectOf(operation)});
    if (succeeds(operation))
      operate(operation);
    else
      fail(operation, keyOf(operation));
  }
}

TermId Synchronisation::keyOf(const Binding &operation) {
  if (operation.place == Binding::Returned)
    return progress.call.result;
  return operation.place == Binding::Passed &&
                 operation.operation() != Sync::Start
             ? terms.unconverted(operand(operation.object))
             : TermId();
}

void Synchronisation::fail(const Binding &operation, TermId key) {
  const Sync kind = operation.operation();
  if (kind == Sync::Start && !operation.assumed)
    return giveUp("a deferred call is not modelled");
  if (kind == Sync::Start || kind == Sync::Join)
    return;
  const bool isLock = kind == Sync::Lock || kind == Sync::LockShared;
  const bool isKnown = !key || (isDefinite(key) && !names.isAnonymous(key));
  const ResourceId resource = !isKnown || operation.assumed ? ResourceId()
                              : isLock ? builder.resource(Resource::Lock, key)
                              : kind == Sync::Wait || kind == Sync::Post
                                  ? counter(key)
                                  : ResourceId();
  const std::optional<int32_t> blocked = !resource ? std::nullopt
                                         : kind == Sync::Post
                                             ? builder[resource].capacity
                                             : std::optional(isLock ? -1 : 0);
  // A wait may fail for no reason, but no warning is to rest on that.
  if (!blocked || (kind != Sync::Post && choose(2) == 1))
    return doubt("a bad path exists only if a synchronisation fails");
  emit({.kind = Action::Change,
        .resource = resource,
        .expected = blocked,
        .value = *blocked});
}

void Synchronisation::lock(TermId key, Action::Kind kind, Span name) {
  const bool isPassed = key && interference.passedLocks.contains(key);
  const auto depth = llvm::count(state.locks, key);
  if (depth == MaxLockDepth)
    return giveUp("a lock is taken too many times over");
  if (!isPassed)
    state.locks.insert(llvm::upper_bound(state.locks, key), key);
  if (key && !isDefinite(key))
    return doubtWait("it is not known which lock is taken");
  const auto isFoundByThread = [&](TermId leaf) {
    return names.is(leaf, Name::Value) &&
           names[names.threadOf(names[names.of(leaf)].made.first)].parent;
  };
  // Unseen code may give two threads the same one.
  if (key && llvm::any_of(terms.leaves(key), isFoundByThread))
    doubtWait("it is not known which lock is taken");
  // Its holder may take it again, as far as other threads care.
  if (depth == 0 && names.isAnonymous(key)) {
    emit({});
    progress.edges.back().hidesWait = true;
  } else if (depth == 0) {
    emit({.kind = kind, .resource = lockAt(key), .waits = !mayGiveUp()}, name);
  }
}

void Synchronisation::unlock(TermId key, Span name) {
  const auto held = llvm::find(state.locks, key);
  const bool isUnknown = key && !isDefinite(key);
  if (held != state.locks.end())
    state.locks.erase(held);
  else if (isUnknown && !state.locks.empty() &&
           llvm::all_of(state.locks,
                        [&](TermId each) { return each && !isDefinite(each); }))
    state.locks.pop_back();
  else if (isUnknown && !names.isAnonymous(key))
    return giveUp("it is not known which lock is released");
  else if (key && goesOn())
    interference.note(interference.passedLocks, key);
  if (!isUnknown && !names.isAnonymous(key) &&
      !llvm::is_contained(state.locks, key))
    emit({.kind = Action::Unlock,
          .resource = builder.resource(Resource::Lock, key)},
         name);
}

/// The one number that `key` has in `all`.
static std::optional<int32_t>
onlyNumber(const std::set<std::pair<TermId, int32_t>> &all, TermId key) {
  const auto first = all.lower_bound({key, INT32_MIN});
  return std::distance(first, all.upper_bound({key, INT32_MAX})) == 1
             ? std::optional(first->second)
             : std::nullopt;
}

ResourceId Synchronisation::counter(TermId key) {
  if (!isDefinite(key) || names.isAnonymous(key) || !goesOn())
    return {};
  const Term &term = terms[key];
  const std::optional<int64_t> startCount =
      term.kind == Term::Global && around.run.kind != Root::Callable
          ? program[term.cell()].startCount
          : std::nullopt;
  if (startCount)
    interference.note(interference.counts,
                      std::pair(key, static_cast<int32_t>(*startCount)));
  else if (!state.counted.contains(key))
    interference.note(interference.uncounted, key);
  if (interference.uncounted.contains(key))
    return {};
  const ResourceId id = builder.resource(Resource::Counter, key);
  builder[id].initial = static_cast<int32_t>(startCount.value_or(0));
  builder[id].capacity = onlyNumber(interference.capacities, key);
  return id;
}

void Synchronisation::setCount(const Binding &operation, TermId key,
                               std::optional<int32_t> number) {
  if (!isDefinite(key) || isNull(key) || names.isAnonymous(key))
    return;
  if (!number)
    return interference.note(interference.uncounted, key);
  if (operation.operation() == Sync::Capacity) {
    interference.note(interference.capacities, std::pair(key, *number));
    if (!onlyNumber(interference.capacities, key))
      interference.note(interference.uncounted, key);
    return;
  }
  interference.note(interference.counts, std::pair(key, *number));
  state.counted.insert(key);
  if (const ResourceId id = counter(key))
    emit({.kind = Action::Change, .resource = id, .value = *number});
}

bool Synchronisation::mayBeSignalledUnseen(TermId key) {
  llvm::SmallVector<CellId, 2> holders;
  if (const Term &base = terms[baseOf(key)]; base.kind == Term::Global)
    holders.push_back(base.cell());
  for (const Slot &slot : tuple.memory.all())
    if (slot.value == baseOf(key) && isShared(slot.address))
      holders.push_back(slot.cell);
  const auto isOpen = [&](CellId holder) {
    return (slice.callsUnseenUserCode && program[holder].isExported &&
            program[holder].kind == Cell::Global) ||
           around.outsiders.signal(holder);
  };
  return SharedMemory(*this).isKnownOutside(key) ||
         llvm::any_of(holders, isOpen) ||
         llvm::any_of(interference.callbacks, [&](FunctionId callback) {
           return slice.synchronises(callback);
         });
}

void Synchronisation::count(const Binding &binding, TermId key) {
  const Sync operation = binding.operation();
  const std::optional<int32_t> number = timesOf(binding);
  const bool waits = operation == Sync::Wait || operation == Sync::AwaitZero;
  if (!waits)
    interference.note(interference.signalled, key);
  if (!waits && !isDefinite(key) && !names.isAnonymous(key))
    return giveUp("it is not known which semaphore or latch is changed");
  if (!number)
    interference.note(interference.uncounted, key);
  const ResourceId id = counter(key);
  const bool isOpen = waits && id && mayBeSignalledUnseen(key);
  if (waits && (!id || ((isOpen || !interference.signalled.contains(key)) &&
                        choose(2) == 1)))
    return doubtWait(UnknownPartner);
  if (!id || (waits && SharedMemory(*this).isChangedByCaller(key, {})))
    return;
  Action action{.resource = id, .value = number.value_or(0)};
  const std::optional<int32_t> capacity = builder[id].capacity;
  if (operation == Sync::AwaitZero)
    action = {.kind = Action::Change, .resource = id, .expected = 0};
  // A post that cannot fail is lost on a full counter.
  else if (operation == Sync::Post && capacity && !binding.assumed &&
           !dependsOnResult(program, binding) && choose(2) == 1)
    action = {.kind = Action::Change,
              .resource = id,
              .expected = capacity,
              .value = *capacity};
  else
    action.kind = operation == Sync::Post   ? Action::Give
                  : operation == Sync::Wait ? Action::Take
                                            : Action::CountDown;
  action.waits = waits && !isOpen && !mayGiveUp();
  emit(action, spellingOf(at, binding));
}

void Synchronisation::meet(TermId key, Span name) {
  const std::optional<int32_t> parties =
      counter(key) ? onlyNumber(interference.counts, key) : std::nullopt;
  if (!parties || (SharedMemory(*this).isKnownOutside(key) && choose(2) == 1))
    return doubtWait(UnknownPartner);
  const ResourceId barrier = builder.resource(Resource::Barrier, key);
  builder[barrier].capacity = parties;
  emit({.kind = Action::Arrive, .resource = barrier}, name);
  emit({.kind = Action::Depart,
        .resource = barrier,
        .waits = !SharedMemory(*this).isKnownOutside(key)},
       name);
}

void Synchronisation::operate(const Binding &operation) {
  if (operation.effect == Binding::Hides)
    return giveUp(callee()->name);
  const Sync kind = operation.operation();
  if (const FunctionId id = at.choices.callee;
      id && !operation.task && !callee()->inSystemHeader &&
      !slice.analysis.property.perThread &&
      !callee()->isNamedBy(slice.property) && slice.calls.reach(id).hasEvents())
    return giveUp("the events in '" + callee()->name +
                  "' are not followed beside other threads");
  const TermId key = keyOf(operation);
  const Span name = spellingOf(at, operation);
  switch (kind) {
  case Sync::Start:
    return Spawning(*this).start(&operation);
  case Sync::Fork:
    return Spawning(*this).fork();
  case Sync::Join:
  case Sync::Await:
    return Spawning(*this).join(key, kind == Sync::Await);
  case Sync::Forget:
    if (program[operation.object].op != Op::Load && names.is(key, Name::Thread))
      interference.note(interference.detached, key);
    return Spawning(*this).setHandle(operation,
                                     terms.constant(0, ScalarType::pointer()));
  case Sync::Promise: {
    const TermId promise = fresh(Name::Promise, ScalarType::pointer());
    change(promise, std::nullopt, 0);
    return Spawning(*this).setHandle(operation, promise);
  }
  case Sync::Future:
    return Spawning(*this).fillWith(progress.call.arguments.front(),
                                    call().arguments.front().pointeeBytes, key);
  case Sync::Fulfil:
    if (names.isVague(key) && !names.isAnonymous(key))
      return giveUp("it is not known which promise is kept");
    return names.is(key, Name::Promise) ? change(key, std::nullopt, 1) : void();
  case Sync::Once:
    return Spawning(*this).once(operation, key);
  case Sync::Unlock:
    return unlock(key, name);
  case Sync::Sleep:
    unlock(key, name);
    [[fallthrough]];
  case Sync::Lock:
    return lock(key, Action::Lock, name);
  case Sync::LockShared:
    return lock(key, Action::LockShared, name);
  case Sync::Capacity:
  case Sync::Count:
    return setCount(operation, key, timesOf(operation));
  case Sync::Post:
  case Sync::Wait:
  case Sync::CountDown:
  case Sync::AwaitZero:
    return count(operation, key);
  case Sync::AwaitChange: {
    const TermId old = operand(operation.argument);
    if (decide(
            terms.binary(Op::Equal, terms.convert(key, terms[old].type), old)))
      at.isImpossible = true;
    return;
  }
  case Sync::Meet:
    return meet(key, name);
  case Sync::Rendezvous:
    if (!isDefinite(key))
      return giveUp(UnknownPartner);
    return emit({.kind = Action::Meet,
                 .resource = builder.resource(Resource::Rendezvous, key),
                 .waits = true},
                name);
  case Sync::Enable:
  case Sync::Disable:
    return change(around.keyOfInterrupt(program[operation.times].value),
                  std::nullopt, kind == Sync::Enable ? 1 : 0);
  case Sync::Mask:
  case Sync::Unmask:
    return change(around.keyOfMask(), std::nullopt, kind == Sync::Mask ? 1 : 0);
  case Sync::Run:
    change({}, std::nullopt, 1);
    return Spawning(*this).endThread(false);
  case Sync::Other:
    if (key && (names.isVague(key) || names.is(key, Name::Thread)))
      return giveUp("what '" + callee()->name + "' does is not modelled");
    if (key)
      interference.note(interference.uncounted, key);
    return doubtWait("how '" + callee()->name +
                     "' orders threads is not modelled");
  case Sync::None:
    if (!at.choices.callee ||
        slice.hiddenIn(at.choices.callee) == Slice::Hidden::Nothing)
      return;
    if (slice.hiddenIn(at.choices.callee) == Slice::Hidden::Waits)
      return doubtWait(UnknownPartner);
    return giveUp("'" + callee()->name + "' is not followed");
  }
}

} // namespace pathverify::threads
