#include "transfer/Calls.h"

#include "transfer/Accesses.h"
#include "transfer/Apply.h"
#include "transfer/Blocks.h"
#include "transfer/Events.h"
#include "transfer/Learned.h"
#include "transfer/Lifetimes.h"
#include "transfer/Models.h"
#include "transfer/Nestings.h"
#include "transfer/Sharing.h"
#include "transfer/ThreadHooks.h"
#include "transfer/Unseen.h"

namespace pathverify {

/// With more possible targets than this, those without events are taken for
/// unseen code.
constexpr size_t MaxQuietTargets = 4;

namespace {

struct Callee {
  /// None for unknown code.
  FunctionId function;
  int64_t receiverOffset = 0;
  bool isGuess = false;
  /// Unknown code stands for functions with a body.
  bool isStandIn = false;
};
using Callees = llvm::SmallVector<Callee, 1>;

} // namespace

/// Whether a path that runs nothing in the place of a function with events is
/// one that no warning may rest on.
static bool isGuessToSkip(const Transfer &at) {
  return at.run->kind != Root::Callable || at.run->threads ||
         llvm::any_of(at.tuple.objects,
                      [](const Object &object) { return !object.isNeutral(); });
}

/// The flag of a call that runs a task once is not followed, so the task may
/// run or not.
static Callees calleesOfOnce(Transfer &at, const Call &call) {
  Analysis &analysis = at.run->analysis;
  const FunctionId &invocation = analysis.program[call.callee].invocation;
  Callees callees;
  for (const FunctionId task :
       invocation ? llvm::ArrayRef(invocation) : llvm::ArrayRef(call.callbacks))
    if (const bool isEventful = analysis.calls.reach(task).hasEvents();
        isEventful || analysis.calls.isSearched(task))
      callees.push_back({.function = task, .isGuess = isEventful});
  callees.push_back({.function = call.callee,
                     .isGuess = !callees.empty() && isGuessToSkip(at)});
  return callees;
}

/// The one target that the pointer or the receiver's type is known to give.
static std::optional<Callee> knownCallee(Transfer &at, const Call &call,
                                         TermId value) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  // An object keeps its type.
  if (terms.is(value, Form::Same) ||
      (terms.is(value, Form::Stale) && call.dynamicType))
    value = terms.unconverted(terms[value].left);
  const Term &term = terms[value];
  if (call.pointer && term.kind == Term::Function)
    return Callee{FunctionId(term.value)};
  if (const auto type = at.tuple.facts.valuesOf(terms, value).single();
      call.dynamicType && type) {
    const Dispatch found = run.program.source().dispatch(
        call.callee, TypeId(static_cast<size_t>(*type)));
    if (found.function)
      return Callee{found.function, found.receiverOffset};
  }
  run.wishFor(identityOf(terms, value));
  return std::nullopt;
}

static Callees calleesOf(Transfer &at, const Call &call) {
  Analysis &analysis = at.run->analysis;
  ThreadHooks *threads = at.run->threads;
  const auto isNamed = [&](FunctionId function) {
    return function &&
           (analysis.program[function].isDescribedBy(analysis.propertyId) ||
            (threads && !analysis.program[function].operations.empty()));
  };
  if (call.callee && !isNamed(call.callee) &&
      analysis.program[call.callee].runsTaskOnce())
    return calleesOfOnce(at, call);
  if ((!call.pointer && !call.dynamicType) || isNamed(call.callee))
    return {{call.callee}};
  if (isNamed(call.namedAs))
    return {Callee()};
  const TermId value = at.run->terms.unconverted(
      at.valueOf(call.pointer ? call.pointer : call.dynamicType));
  if (const auto known = knownCallee(at, call, value))
    return {*known};
  if (call.candidatesComplete && call.candidates.size() == 1)
    return {{call.candidates.front()}};

  const bool areFew =
      call.candidatesComplete && call.candidates.size() <= MaxQuietTargets;
  Callees callees;
  bool matters = false;
  bool skipsBodies = false;
  for (const FunctionId candidate : call.candidates) {
    const Reach &reach = analysis.calls.reach(candidate);
    const bool isGuess = reach.hasEvents() || reach.otherBindings ||
                         reach.throws ||
                         (threads && threads->matters(candidate));
    if (isGuess || areFew)
      callees.push_back({.function = candidate, .isGuess = isGuess});
    else
      skipsBodies |= analysis.calls.isSearched(candidate);
    matters |= isGuess;
  }
  if (!call.candidatesComplete || callees.size() < call.candidates.size() ||
      callees.empty())
    callees.push_back({.isStandIn = skipsBodies});
  if (threads)
    for (const FunctionId target : threads->otherTargets(at, call, value)) {
      callees.push_back({.function = target, .isGuess = true});
      matters = true;
    }
  for (Callee &callee : callees)
    callee.isGuess |= matters && isGuessToSkip(at);
  return callees;
}

/// So does a library's function that the user calls, if it has no other way
/// out.
static bool throwsByDesign(const Transfer &at, FunctionId id) {
  if (!id || at.run->threads)
    return false;
  Program &program = at.run->program;
  const Function &callee = program[id];
  return callee.throwsByDesign ||
         (callee.role == Role::NoReturn && callee.inSystemHeader &&
          !program[at.frame->function].inSystemHeader);
}

static void propagate(Transfer &&at, const Call &call, Transfer::Sink sink) {
  Exception::Kind &kind = at.tuple.exception.kind;
  if (kind == Exception::Unseen && throwsByDesign(at, at.choices.callee))
    kind = Exception::Designed;
  at.tuple.isAbrupt = false;
  at.flow = Transfer::Flow::Unwinds;
  if ((kind == Exception::ThreadEnd && !call.onThrow) ||
      (kind == Exception::Jump && !call.onJump))
    std::move(at).leave(true, sink);
  else if (kind != Exception::Jump && !call.onThrow)
    at.run->notes.set(Notes::MayStop);
  else if (kind != Exception::Unseen || call.hasHandler || at.frame->hasHandler)
    sink(std::move(at));
}

/// An exception of unknown type is each of those that the callee is said to
/// throw.
static void unwind(Transfer &&at, const Call &call, Transfer::Sink sink) {
  const Exception &exception = at.tuple.exception;
  const FunctionId callee = at.choices.callee;
  if (!callee || exception.type || at.run->program[callee].thrown.empty() ||
      (exception.kind != Exception::Unseen &&
       exception.kind != Exception::Designed))
    return propagate(std::move(at), call, sink);
  for (const TypeId type : at.run->program[callee].thrown) {
    Transfer typed = at;
    typed.tuple.exception.type = type;
    propagate(std::move(typed), call, sink);
  }
}

/// In a search: the object of any property's event is no null pointer.
static void assumeObjectsUsable(Transfer &at, const Function &callee,
                                const CallValues &values) {
  const Program &program = at.run->program;
  for (const Binding &binding : callee.bindings) {
    if (binding.place != Binding::Passed || binding.ignored ||
        binding.effect != Binding::Emits ||
        binding.protocol == at.run->analysis.propertyId)
      continue;
    if (const Expr &object = program[program.unwrapped(binding.object)];
        object.op == Op::Argument &&
        static_cast<size_t>(object.value) < values.arguments.size())
      assumeUsable(at, values.arguments[object.value]);
  }
}

/// A number that is asked for with no argument is as often an input, as that of
/// `getchar` is. An unseen observer keeps its answer anyway.
static bool mayBeSwitch(const Function &callee, const Call &call) {
  return (callee.hasBody || !callee.isObserver) &&
         (!call.arguments.empty() || callee.resultType.bits == 1);
}

/// Whether what is only for roots counts here. If not, a root has to ask again.
static bool isInRoot(const Transfer &at) {
  at.run->wishesRoot = true;
  return at.run->isRoot && !at.frame->caller;
}

static void finishCall(Transfer &&at, const Call &call, CallValues values,
                       Transfer::Sink sink) {
  Run &run = *at.run;
  const FunctionId callee = at.choices.callee;
  auto bindings = run.hasEvents ? bindingsAt(run.analysis, call, callee)
                                : llvm::SmallVector<const Binding *, 2>();
  llvm::erase_if(bindings, [&](const Binding *binding) {
    return binding->isForRoots && !isInRoot(at);
  });
  const ScalarType type =
      call.result ? run.program[call.result].type : ScalarType::integer();
  if (!values.result && (call.result || !bindings.empty()))
    values.result = at.fresh(Term::Symbol, type);
  if (at.isSearch() && callee && call.result && bindings.empty() &&
      mayBeSwitch(run.program[callee], call)) {
    at.choices.question = llvm::hash_combine(
        callee, llvm::hash_combine_range(values.arguments.begin(),
                                         values.arguments.end()));
    at.choices.answer = run.terms.convert(values.result, type);
  }
  if (at.isSearch() && callee && run.analysis.property.perThread &&
      !run.analysis.property.hasObject())
    assumeObjectsUsable(at, run.program[callee], values);
  const Role role = callee ? run.program[callee].role : Role::None;
  if (run.threads)
    run.threads->beforeEvents(at, values);
  emitEvents(std::move(at), std::move(values), bindings,
             [&](Transfer &&done, TermId result) {
               if (run.threads)
                 result = run.threads->afterEvents(done, result);
               if (role == Role::EndsThread || role == Role::Jumps) {
                 done.choices.endsAbruptly |= role == Role::Jumps;
                 done.tuple.exception = {role == Role::Jumps
                                             ? Exception::Jump
                                             : Exception::ThreadEnd};
                 return unwind(std::move(done), call, sink);
               }
               const bool stops =
                   role == Role::NoReturn || done.current().successors.empty();
               run.notes.set(Notes::MayStop, stops);
               if (call.result)
                 write(done, {done.addressOf(call.result),
                              run.terms.convert(result, type), call.result});
               if (!stops && !done.isImpossible)
                 sink(std::move(done));
             });
}

bool isUnderHandler(const Transfer &at, const Call &call, FunctionId callee) {
  return call.onThrow && (call.hasHandler || at.frame->hasHandler ||
                          throwsByDesign(at, callee));
}

Frame frameOfCallee(Transfer &at) {
  const Call &call = *at.current().as<Call>();
  const FunctionId callee = at.choices.callee;
  return {callee,
          at.frame,
          at.node,
          at.frame->depth + 1,
          isUnderHandler(at, call, callee),
          isResultTested(at),
          call.onJump || at.frame->catchesJumps};
}

CallValues takeResult(Transfer &at) {
  const CellId returned = at.run->program.body(at.frame->function).result;
  CallValues values;
  if (const Slot *slot = returned
                             ? at.tuple.variables.find(at.addressOf(returned))
                             : nullptr) {
    values.result = slot->value;
    endVariable(at, returned);
  }
  return values;
}

void resumeCall(Transfer &&at, const Call &call, CallValues values,
                Transfer::Sink sink) {
  if (at.tuple.isAbrupt)
    unwind(std::move(at), call, sink);
  else
    finishCall(std::move(at), call, std::move(values), sink);
}

/// The ways in which a callee without a body may not return.
static void endAbruptly(const Transfer &at, const Call &call,
                        Transfer::Sink sink) {
  const FunctionId id = at.choices.callee;
  const Function *callee = id ? &at.run->program[id] : nullptr;
  const bool isNamed = callee && !callee->bindings.empty();
  const bool isLibrary = callee && callee->inSystemHeader;
  const auto endBy = [&](Exception::Kind kind, bool isGuess) {
    Transfer ending = at;
    ending.tuple.exception = {kind};
    ending.choices.endsAbruptly = true;
    if (isGuess)
      ending.doubt = Doubt::GuessedExit;
    unwind(std::move(ending), call, sink);
  };
  if (isUnderHandler(at, call, id) && !(isNamed && isLibrary) &&
      (!callee || callee->mayThrow))
    endBy(Exception::Unseen, isNamed);
  // A handler that was set earlier may run in any call.
  const Notes &notes = at.run->notes;
  CallGraph &calls = at.run->analysis.calls;
  const auto someCallback = [&](llvm::ArrayRef<FunctionId> callbacks,
                                bool Reach::*does) {
    return llvm::any_of(callbacks, [&](FunctionId callback) {
      return callback && calls.reach(callback).*does;
    });
  };
  const bool callsBack = callee && !callee->isLeaf &&
                         callee->role == Role::None && !at.run->threads;
  if (callsBack && call.onThrow && someCallback(call.callbacks, &Reach::throws))
    endBy(Exception::Thrown, true);
  if (callee && callee->role == Role::Jumps)
    return;
  if ((callee && callee->mayJump) ||
      (callsBack && someCallback(call.callbacks, &Reach::jumps)) ||
      (call.onJump &&
       (!isLibrary || (notes.has(Notes::SetsHandler) &&
                       someCallback(notes.callbacks, &Reach::jumps)))))
    endBy(Exception::Jump, true);
}

/// A search keeps memory across unseen code, but these targets can be seen.
static void loseWritesOfTargets(Transfer &at, const Call &call) {
  Writes writes;
  for (const FunctionId target : call.candidates)
    writes.merge(at.run->analysis.calls.writes(target));
  CellSet cells;
  for (const unsigned cell : writes.cells.set_bits())
    cells.cells.edit().emplace_back(cell);
  loseCells(at, cells);
}

static void callOne(Transfer &&at, const Call &call, const Callee &callee,
                    CallValues values, Transfer::Sink sink) {
  Run &run = *at.run;
  const FunctionId id = at.choices.callee = callee.function;
  if (callee.isGuess && at.doubt == Doubt::None)
    at.doubt = Doubt::GuessedTarget;
  if (callee.receiverOffset != 0)
    values.arguments[call.receiver] = run.terms.advance(
        values.arguments[call.receiver], callee.receiverOffset);
  if (id && run.program[id].keepsCallbacks && !run.threads)
    keepCallbacks(at, call, values.arguments);
  const auto guessOpened = [&] {
    if (run.guessesOpeners)
      guessOpening(at, call, values, [&](Transfer &&opened, TermId result) {
        finishCall(std::move(opened), call, {values.arguments, result}, sink);
      });
  };
  if (id && runModel(at, values))
    return finishCall(std::move(at), call, std::move(values), sink);
  // What a `given` pattern makes of this call comes after it, in place of a
  // body.
  const bool isDescribed =
      id && run.hasEvents &&
      llvm::is_contained(call.mutedFor, run.analysis.propertyId) &&
      run.program[id].isNamedBy(run.analysis.propertyId);
  if (id && !isDescribed &&
      (run.threads ? run.threads->enters(id)
                   : run.analysis.calls.isSearched(id))) {
    // The callee may call unseen code that jumps back to here.
    if (const Reach &reach = run.analysis.calls.reach(id);
        call.onJump && !run.program[id].inSystemHeader &&
        (reach.halts || !reach.unseen.empty())) {
      Transfer jumping = at;
      clobber(jumping, {.extent = CellSet::All});
      jumping.tuple.exception = {.kind = Exception::Jump, .staysInside = true};
      jumping.choices.endsAbruptly = true;
      jumping.doubt = Doubt::GuessedExit;
      unwind(std::move(jumping), call, sink);
    }
    guessOpened();
    if (!run.threads)
      return applySummary(std::move(at), call, std::move(values), sink);
    at.flow = Transfer::Flow::Enters;
    at.arguments = std::move(values);
    return sink(std::move(at));
  }
  values.result =
      run.threads
          ? run.threads->callUnseen(at, values.arguments, callee.isStandIn)
          : callUnseen(at, call, values.arguments, callee.isStandIn);
  if (callee.isStandIn && call.candidatesComplete && at.isSearch())
    loseWritesOfTargets(at, call);
  if (!fitsHabit(at, values.result))
    return;
  endAbruptly(at, call, sink);
  guessOpened();
  finishCall(std::move(at), call, std::move(values), sink);
}

/// What start-up writes is unknown in `main` anyway, but for the guards of
/// static locals. Those must be set, or `main` would make the objects anew.
static bool phaseMatters(Run &run, const Call &call) {
  Analysis &analysis = run.analysis;
  const FunctionId phase = call.callee;
  // Compilers let an exception out of the initialiser of a thread-local.
  if (call.onThrow && analysis.calls.reach(phase).throws)
    return true;
  // It may also enable an interrupt, or wait for a thread.
  if (run.threads &&
      (!analysis.rules.interrupts.empty() || analysis.property.isAcyclic) &&
      run.threads->matters(phase))
    return true;
  return analysis.isEventful(phase) || analysis.calls.leadsToEvents(phase) ||
         analysis.calls.writes(phase).setsGuard(analysis.program);
}

/// Whether the call counts here. A template's destructor has no body in a file
/// that only receives such objects, and may still expect them as they came.
static bool destroysParameter(Transfer &at, const Call &call) {
  Run &run = *at.run;
  if (!run.hasEvents)
    return false;
  if (run.analysis.isEventful(call))
    return isInRoot(at);
  if (run.program[call.callee].hasBody || at.isSearch())
    return false;
  const TermId parameter = at.valueOf(call.arguments.front().value);
  for (const SharedList<Object> all = at.tuple.objects;
       const Object &object : all)
    if (!object.isNeutral() && leadsTo(at, parameter, object.identity))
      at.report({.text = "{} is left to a parameter's destructor, whose body "
                         "the file does not have",
                 .name = run.spellings.lookup(object.identity),
                 .isForRoots = true});
  return false;
}

void makeCall(Transfer &&at, const Call &call, Transfer::Sink sink) {
  if (call.isForRoots && !destroysParameter(at, call))
    return sink(std::move(at));
  if (call.callee && at.run->program[call.callee].isPhase) {
    // That of a whole program is made of those of its files.
    if (!(at.run->hasEvents || at.run->program[at.frame->function].isPhase) ||
        !phaseMatters(*at.run, call))
      return sink(std::move(at));
    at.run->notes.set(Notes::RunsPhase);
  }
  CallValues values;
  for (const Argument &argument : call.arguments)
    values.arguments.push_back(at.valueOf(argument.value));
  checkArguments(at, call, values.arguments);
  notePassedStorage(at, call, values.arguments);
  // How a lock's macro does its job has no bearing on the path to a nesting.
  if (at.run->wanted && !call.isMacro &&
      llvm::is_contained(call.mutedFor, at.run->analysis.propertyId)) {
    at.choices.callee = {};
    return finishCall(std::move(at), call, std::move(values), sink);
  }
  const Callees callees = calleesOf(at, call);
  if (at.followed && !at.run->threads)
    guessBorrowing(at, call, values, [&](Transfer &&lending) {
      callOne(std::move(lending), call, callees.front(), values, sink);
    });
  for (const Callee &callee : llvm::drop_end(callees))
    callOne(Transfer(at), call, callee, values, sink);
  callOne(std::move(at), call, callees.back(), std::move(values), sink);
}

} // namespace pathverify
