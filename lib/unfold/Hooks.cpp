#include "unfold/Hooks.h"

#include "transfer/Accesses.h"
#include "transfer/Events.h"
#include "transfer/Unseen.h"
#include "unfold/SharedMemory.h"
#include "unfold/Spawning.h"
#include "unfold/Synchronisation.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify::threads {
namespace {

class Hooks final : public ThreadHooks {
public:
  explicit Hooks(Surroundings &around)
      : around(around), terms(around.run.terms), slice(around.slice),
        names(around.names), interference(around.interference) {}

  TermId fresh(Transfer &at, Term::Kind kind, ScalarType type,
               Loss loss) override {
    Thread thread(around, at);
    // Another thread would make up another value for the same place.
    if (kind == Term::Lost || thread.progress.readsShared)
      return thread.fresh(Name::Vague, type, std::max(loss, Loss::Joined));
    if (kind != Term::Handle)
      return thread.fresh(kind == Term::Allocation ? Name::Block : Name::Value,
                          type);
    const TermId object = thread.fresh(Name::Object, type);
    around.run.addWay(object);
    if (!names.isAnonymous(object))
      thread.state.owned.insert(object);
    return object;
  }

  TermId threadLocalAddress(Transfer &at, CellId variable) override {
    return names.threadLocal(variable, Thread(around, at).state.thread);
  }
  bool tracks(ExprId expr) override { return slice.tracksAll(expr); }

  bool decide(Transfer &at, TermId condition, bool holds) override {
    Thread thread(around, at);
    if (!thread.take(condition, holds))
      return false;
    const auto *test = at.current().as<Assume>();
    const bool isKnown = terms.constantValue(condition).has_value();
    if (test)
      thread.progress.loops.noteTest(thread.frame().id, isKnown);
    if (test && (!isKnown || thread.progress.hasReadVariable) &&
        !thread.isInLibrary()) {
      thread.emit({});
      thread.progress.edges.back().site.wording = test->wording;
    }
    return true;
  }

  TermId load(Transfer &at, TermId address, CellId cell,
              ScalarType type) override {
    return memoryOf(at).load(address, cell, type);
  }
  TermId loadVolatile(Transfer &at, ExprId load) override {
    const llvm::SaveAndRestore reading(
        Thread(around, at).progress.readsVolatile, true);
    return at.evaluate(load);
  }
  Tuple loadSource(Transfer &at, const Region &copy) override {
    return memoryOf(at).loadSource(copy);
  }
  bool beginWrite(Transfer &at, const Access &access, TermId value) override {
    return memoryOf(at).beginWrite(access, value);
  }
  void endWrite(Transfer &at, const Access &access, TermId value) override {
    memoryOf(at).endWrite(access, value);
  }
  void endStorage(Transfer &at,
                  llvm::function_ref<bool(TermId)> isEnded) override {
    Thread(around, at).endStorage(isEnded);
  }

  void share(Transfer &at, const Share &how, bool isLost) override {
    Thread thread(around, at);
    const TermId value = terms.unconverted(how.value);
    const bool isObject = names.is(value, Name::Object);
    if (isLost || (isObject && (how.ways & Share::Handed) != 0))
      return memoryOf(at).escape(value);
    const llvm::ArrayRef<TermId> given = thread.progress.call.arguments;
    if ((how.ways & Share::Exposed) == 0 || names.isVague(value) ||
        !terms[value].type.isPointer || !llvm::is_contained(given, how.value) ||
        (thread.callee() && thread.callee()->inSystemHeader))
      return;
    // The pointers that it finds through a pointer to const are not so limited.
    for (const TermId leaf : memoryOf(at).reachableFrom(value))
      if (leaf != thread.baseOf(value))
        memoryOf(at).escape(leaf);
    if (llvm::none_of(llvm::zip(thread.call().arguments, given),
                      [&](auto pair) {
                        return std::get<0>(pair).writable &&
                               std::get<1>(pair) == how.value;
                      }))
      return;
    memoryOf(at).escape(value);
    if (!thread.state.hasCompany || isObject)
      return;
    auto &escapes = interference.escapes;
    interference.note(escapes, std::pair(value, thread.state.thread));
    if (const auto second = std::next(escapes.lower_bound({value, FrameId(0)}));
        second != escapes.end() && second->first == value)
      thread.doubt("unseen code may order the threads by what they hand to it");
  }

  bool enters(FunctionId function) override {
    return slice.isVisible(function);
  }
  bool matters(FunctionId function) override {
    const Function &callee = slice.program[function];
    return slice.isActive(function) || !callee.operations.empty() ||
           callee.role != Role::None;
  }
  std::vector<FunctionId> otherTargets(Transfer &at, const Call &call,
                                       TermId pointer) override {
    if (call.pointer && isNearNull(terms, pointer))
      Thread(around, at).halt();
    return call.pointer && !call.candidatesComplete && names.isVague(pointer)
               ? slice.eventfulMentions(call.arguments.size())
               : std::vector<FunctionId>();
  }

  TermId callUnseen(Transfer &at, llvm::ArrayRef<TermId> arguments,
                    bool isStandIn) override {
    Thread thread(around, at);
    const Call &call = thread.call();
    const Function *callee = thread.callee();
    const Role role = callee ? callee->role : Role::None;
    thread.progress.call.arguments.assign(arguments.begin(), arguments.end());
    if (role == Role::Suspends)
      thread.giveUp("a coroutine beside other threads is not modelled");
    if (role == Role::Jumps)
      thread.giveUp("a long jump beside other threads is not modelled");
    if (role == Role::StartsThread || (callee && !callee->operations.empty()))
      return callPrimitive(thread, *callee);
    if (!call.isMacro && !(callee && callee->isPure))
      handOverFunctions(thread);
    const TermId result =
        pathverify::callUnseen(at, call, arguments, isStandIn);
    if (!result || !callee || call.isMacro)
      return result;
    if (names.is(result, Name::Block))
      return allocated(thread, result);
    // These answers depend on what any of the threads has done.
    return (callee->isPure || callee->isObserver) && callee->bindings.empty() &&
                   (role != Role::Pure || arguments.empty())
               ? thread.vague(terms[result].type)
               : result;
  }

  // An event of a call that takes or releases a lock happens under that lock.
  void beforeEvents(Transfer &at, const CallValues &values) override {
    const Thread thread(around, at);
    thread.progress.call = values;
    if (thread.callee())
      synchronise(thread, true);
  }

  TermId afterEvents(Transfer &at, TermId result) override {
    Thread thread(around, at);
    CallValues &values = thread.progress.call;
    const Function *callee = thread.callee();
    const Role role = callee ? callee->role : Role::None;
    const bool stops =
        role == Role::NoReturn || at.current().successors.empty();
    const bool isDeclared = callee && !callee->operations.empty();
    values.result = result;
    if (isDeclared)
      synchronise(thread, false);
    if (role == Role::StartsThread && !isDeclared)
      Spawning(thread).start(nullptr);
    else if (role == Role::EndsThread)
      return result;
    else if (role == Role::Waits && !isDeclared &&
             !(at.choices.callee && enters(at.choices.callee)))
      thread.doubtWait("it is not known what '" + callee->name + "' waits for");
    else if (role == Role::Frees && !values.arguments.empty())
      if (const TermId block = values.arguments.front();
          !names.isVague(block) && !thread.isNull(block))
        thread.endStorage([&](TermId base) { return base == block; });
    if (stops && !thread.progress.task)
      thread.halt();
    return values.result;
  }

  void link() override {
    interference.note(interference.owned, slice.property);
  }

  void happen(Transfer &at, const Binding &binding, const Target &target,
              TermId times) override {
    Thread thread(around, at);
    if (binding.place == Binding::Owner && !interference.owned.empty())
      thread.giveUp("the owner of an object is not followed across threads");
    if (!thread.goesOn() || binding.place == Binding::Owner)
      return;
    const bool isOwn = binding.protocol == slice.property;
    const TermId identity = binding.place == Binding::NoObject
                                ? TermId()
                                : terms.unconverted(target.value);
    if (identity && !isOwn)
      return thread.doubt(
          "a constraint on objects is not applied across threads");
    // Copies of it are not looked for, so it must not be taken for lost.
    if (binding.place == Binding::Written)
      memoryOf(at).escape(identity);
    if (identity && (thread.isNull(identity) ||
                     (target.condition && names.is(identity, Name::Object) &&
                      !thread.decide(target.condition)) ||
                     names.isAnonymous(thread.baseOf(identity))))
      return;
    if (identity && (!thread.isDefinite(identity) ||
                     (!terms[identity].type.isPointer &&
                      terms[identity].kind == Term::Operation &&
                      !terms.isStable(identity))))
      return thread.giveUp("it is not known which object an event happens to");
    if (binding.effect == Binding::Takes)
      return takeOver(thread, binding, identity);
    if (identity && interference.taken.contains(identity) &&
        thread.choose(2) == 1) {
      thread.change(takenKey(identity), 1, 1);
      return thread.giveUp(
          "an event happens to an object that a function has taken over");
    }
    const std::optional<int32_t> count = thread.countOf(times);
    if (!count)
      return thread.giveUp("it is not known how often an event happens");
    const Action action =
        isOwn
            ? Action{Action::Event,
                     meet(thread, identity, binding.event, target.name),
                     binding.event}
            : Action{Action::Constrained, {}, binding.event, binding.protocol};
    for (int32_t time = 0; time < *count; ++time)
      thread.emit(action, target.name);
  }

private:
  SharedMemory memoryOf(Transfer &at) { return SharedMemory({around, at}); }

  void handOverFunctions(Thread &thread) {
    std::vector<FunctionId> callbacks = thread.call().callbacks;
    for (const TermId value : thread.progress.call.arguments)
      if (const Term &term = terms[terms.unconverted(value)];
          term.kind == Term::Function)
        callbacks.emplace_back(term.value);
    for (const FunctionId callback : callbacks) {
      if (slice.mattersAsCallback(callback))
        return thread.giveUp("a function with events is handed to unseen code");
      interference.note(interference.callbacks, callback);
    }
  }

  /// An allocation fails only where the user's code asks whether it did.
  TermId allocated(Thread &thread, TermId block) {
    if (thread.callee()->mayThrow || thread.isInLibrary() ||
        !isResultTested(thread.at) || thread.choose(2) == 0)
      return block;
    thread.forgetStorage([&](TermId base) { return base == block; });
    return terms.constant(0, terms[block].type);
  }

  /// The `sync` rules say all that it does, but for what it passes between
  /// threads.
  TermId callPrimitive(Thread &thread, const Function &callee) {
    const Call &call = thread.call();
    const auto has = [&](auto test) {
      return llvm::any_of(callee.operations, test);
    };
    if (callee.role != Role::StartsThread && !call.isMacro && !callee.isPure &&
        !has([](const Binding &each) { return !!each.task; })) {
      handOverFunctions(thread);
      SharedMemory memory(thread);
      for (const auto [index, argument, value] :
           llvm::enumerate(call.arguments, thread.progress.call.arguments)) {
        for (const TermId leaf : memory.reachableFrom(value))
          if (names.is(leaf, Name::Object) &&
              (argument.pointeeBytes == 0 ||
               (leaf == terms.unconverted(value) &&
                !callee.isNamedBy(slice.property))))
            memory.escape(leaf);
        if (callee.role == Role::Waits && isOutput(&callee, argument) &&
            !slice.isObjectOf(callee, index) &&
            argument.pointeeBytes <= sizeof(int64_t))
          fill(thread.at,
               {value, argument.pointeeBytes <= 1 ? 0 : argument.pointeeBytes},
               thread.tuple);
      }
    }
    ScalarType type =
        call.result ? slice.program[call.result].type : callee.resultType;
    type = type.bits == 0 ? ScalarType::integer() : type;
    if (call.isMacro && call.result)
      if (const Slot *slot =
              thread.tuple.variables.find(thread.at.addressOf(call.result));
          slot && !names.isVague(slot->value))
        return slot->value;
    if (type.isPointer && has([](const Binding &each) {
          return each.place == Binding::Returned;
        }))
      return allocated(thread, thread.fresh(Name::Block, type));
    // These answers depend on what the other threads have done.
    return has([](const Binding &each) {
      return llvm::is_contained({Sync::Await, Sync::Meet, Sync::Other},
                                each.operation());
    })
               ? thread.vague(type)
               : thread.fresh(Name::Value, type);
  }

  TermId takenKey(TermId identity) {
    return terms.make(Form::Pair, identity, {}, ScalarType::boolean());
  }

  void takeOver(Thread &thread, const Binding &takes, TermId identity) {
    SharedMemory(thread).escape(identity);
    if (!identity ||
        llvm::any_of(thread.callee()->bindings, [&](const Binding &other) {
          return other.protocol == takes.protocol &&
                 other.effect == Binding::Emits && other.object == takes.object;
        }))
      return;
    interference.note(interference.taken, identity);
    thread.change(takenKey(identity), std::nullopt, 1);
  }

  ObjectId meet(Thread &thread, TermId identity, EventId event, Span name) {
    const ObjectId object = around.builder.object(
        identity,
        slice.analysis.property.perThread ? thread.state.thread : FrameId());
    SharedObject &subject = around.builder[object];
    subject.events.resize(slice.analysis.property.events.size());
    subject.events.set(event.index);
    if (subject.spelling == Span())
      subject.spelling = name;
    if (!identity)
      return object;
    if (const TermId base = thread.baseOf(identity); terms[base].isPrivate())
      interference.note(interference.residents, std::pair(base, identity));
    // The name of an object from outside is not to be given to another.
    for (const TermId leaf : terms.leaves(identity))
      if (names.is(leaf, Name::Value) && thread.state.published.insert(leaf))
        interference.note(interference.publishers, thread.state.thread);
    return object;
  }

  Surroundings &around;
  Terms &terms;
  Slice &slice;
  NameTable &names;
  Interference &interference;
};

} // namespace

std::unique_ptr<ThreadHooks> makeHooks(Surroundings &around) {
  return std::make_unique<Hooks>(around);
}

} // namespace pathverify::threads
