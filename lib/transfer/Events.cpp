#include "transfer/Events.h"

#include "graph/ResultUse.h"
#include "transfer/Accesses.h"
#include "transfer/Blocks.h"
#include "transfer/Constraints.h"
#include "transfer/Detours.h"
#include "transfer/LockGuesses.h"
#include "transfer/Nestings.h"
#include "transfer/Objects.h"
#include "transfer/Owners.h"
#include "transfer/References.h"
#include "transfer/ResultWalk.h"
#include "transfer/Sharing.h"
#include "transfer/ThreadHooks.h"

namespace pathverify {

/// A search tries each count up to this.
constexpr int64_t MaxTriedTimes = 8;

bool appliesTo(const Program &program, const Binding &binding,
               const Call &call) {
  bool applies = !llvm::is_contained(call.mutedFor, binding.protocol);
  for (const ExprId part :
       {binding.object, binding.condition, binding.assumed, binding.times})
    program.walk(part, [&](const Expr &expr) {
      if (expr.op == Op::Argument &&
          static_cast<size_t>(expr.value) >= call.arguments.size())
        applies = false;
    });
  return applies;
}

llvm::SmallVector<const Binding *, 2>
bindingsAt(Analysis &analysis, const Call &call, FunctionId callee) {
  llvm::SmallVector<const Binding *, 2> found;
  for (const FunctionId function : {call.namedAs, callee}) {
    if (!function)
      continue;
    const size_t ofField = found.size();
    for (const Binding &binding : analysis.program[function].bindings) {
      const bool isCounted = llvm::any_of(
          llvm::ArrayRef(found).take_front(ofField), [&](const Binding *other) {
            return other->protocol == binding.protocol;
          });
      if ((binding.protocol == analysis.propertyId ||
           analysis.rules[binding.protocol].isConstraint) &&
          !isCounted && appliesTo(analysis.program, binding, call))
        found.push_back(&binding);
    }
  }
  llvm::SmallVector<const Binding *, 2> ordered;
  for (const bool isOfProperty : {false, true})
    llvm::copy_if(found, std::back_inserter(ordered), [&](const Binding *each) {
      return (each->protocol == analysis.propertyId) == isOfProperty;
    });
  return ordered;
}

bool isResultTested(Transfer &at) {
  Program &program = at.run->program;
  const ResultUse use =
      useOfResult(program, program.body(at.frame->function), at.node);
  at.run->wishesResultUse |= use == ResultUse::Returned;
  return use == ResultUse::Tested ||
         (use == ResultUse::Returned && at.frame->isResultTested);
}

Span spellingOf(const Transfer &at, const Binding &binding) {
  Program &program = at.run->program;
  Span name;
  program.walk(binding.object, [&](const Expr &expr) {
    if (expr.op == Op::Argument)
      name = at.current().as<Call>()->arguments[expr.value].span;
  });
  return program[at.frame->function].inSystemHeader ? Span() : name;
}

static Declared declarationOf(const Transfer &at, const Binding &binding) {
  const Program &program = at.run->program;
  if (binding.place != Binding::Passed)
    return {};
  const Expr &object = program[program.unwrapped(binding.object)];
  return object.op == Op::Argument
             ? at.current().as<Call>()->arguments[object.value].declared
             : Declared();
}

/// The argument that the binding takes the result to be, as that of `freopen`.
/// A number has to be the object.
static std::optional<size_t> argumentReturned(const Program &program,
                                              const Binding &binding) {
  if (!binding.assumed || program[binding.assumed].op != Op::Equal)
    return std::nullopt;
  const Expr &left = program[program[binding.assumed].left];
  const Expr &right = program[program[binding.assumed].right];
  const Expr &other = left.op == Op::Result ? right : left;
  if ((left.op != Op::Result && right.op != Op::Result) ||
      other.op != Op::Argument ||
      (!other.type.isPointer &&
       (!binding.object || program[binding.object] != other)))
    return std::nullopt;
  return other.value;
}

namespace {

/// Takes one tuple through the bindings in turn, and forks where they do.
class Emitter {
public:
  using Sink = llvm::function_ref<void(Transfer &&, TermId)>;

  Emitter(Run &run, llvm::ArrayRef<const Binding *> bindings, Sink sink)
      : run(run), analysis(run.analysis), terms(run.terms), bindings(bindings),
        sink(sink) {}

  void begin(Transfer &&at, CallValues given) {
    values = std::move(given);
    for (const Binding *binding : bindings)
      makeObject(at, *binding);
    for (const Binding *binding : bindings)
      if (const auto index = argumentReturned(run.program, *binding);
          index && terms[values.result].kind != Term::Handle) {
        if (isResultTested(at)) {
          const ScalarType type = terms[values.arguments[*index]].type;
          values.result = terms.constant(type.isPointer ? 0 : -1, type);
          emit(Transfer(at), 0);
        }
        values.result = values.arguments[*index];
        break;
      }
    emit(std::move(at), 0);
  }

private:
  bool isOwn(const Binding &binding) const {
    return binding.protocol == analysis.propertyId;
  }

  bool isRuledOutByArguments(Transfer &at, const Binding &binding) {
    bool asksArgument = false;
    run.program.walk(binding.condition, [&](const Expr &part) {
      asksArgument |= part.op == Op::Argument;
    });
    return asksArgument &&
           !at.tuple.facts.allows(terms, valueOf(at, binding.condition), true);
  }

  void makeObject(Transfer &at, const Binding &binding) {
    // Otherwise the result may be an argument, as that of `getcwd` is.
    if (!binding.makesObject() ||
        (binding.place == Binding::Returned && !run.threads &&
         isRuledOutByArguments(at, binding)))
      return;
    const Term::Kind kind = isOwn(binding) ? Term::Handle : Term::Symbol;
    if (binding.place == Binding::Returned && isOwn(binding) &&
        terms[values.result].kind != Term::Handle &&
        !isFollowedBlock(run, values.result))
      values.result = at.fresh(kind, terms[values.result].type);
    if (binding.place == Binding::Written &&
        (isOwn(binding) || !outputs.contains(binding.object)))
      outputs[binding.object] = at.fresh(kind, binding.outputType);
    if (binding.place != Binding::Written)
      return;
    setOutput(at, binding);
    if (isOwn(binding) && analysis.dereference && !at.isSearch() &&
        run.program[at.choices.callee].keepsBuffer)
      at.giveUp("a new block is lent to a library, which may move it in any "
                "later call");
  }

  /// A call that makes no object may still set a variable that had no value. A
  /// library leaves a number alone.
  void setOutput(Transfer &at, const Binding &binding) {
    if (!binding.isPromise && !binding.outputType.isPointer)
      return;
    const TermId address = valueOf(at, binding.object);
    const CellId cell = run.program.pointeeCell(binding.outputType);
    if (terms[terms.address(address).base].isPrivate() &&
        terms[read(at, address, cell, binding.outputType)].loss == Loss::Unset)
      write(at, {address, at.fresh(Term::Symbol, binding.outputType), cell});
  }

  TermId valueOf(Transfer &at, ExprId part) {
    return part ? at.valueOf(part, &values) : TermId();
  }

  void note(Transfer &at, const Binding &binding, BindingOutcome::Kind kind,
            TermId object, int64_t times = 1) {
    at.choices.outcomes.push_back(
        {&binding, kind, identityOf(terms, object), times});
  }

  enum class Repeat : uint8_t { None, InOtherArgument, Exact };

  /// Whether the call has had this event on the object, by another pattern.
  Repeat repeatOf(const Transfer &at, const Binding &binding,
                  TermId object) const {
    Repeat repeat = Repeat::None;
    for (const BindingOutcome &each : at.choices.outcomes) {
      const Binding &other = *each.binding;
      if (each.kind != BindingOutcome::Happens ||
          each.object != identityOf(terms, object) ||
          other.protocol != binding.protocol || other.event != binding.event ||
          other.effect != binding.effect)
        continue;
      if (other.object == binding.object || other.place != Binding::Passed ||
          binding.place != Binding::Passed)
        return Repeat::Exact;
      repeat = Repeat::InOtherArgument;
    }
    return repeat;
  }

  TermId objectOf(Transfer &at, const Binding &binding) {
    switch (binding.place) {
    case Binding::NoObject:
      return wholeRun(terms);
    case Binding::Passed:
      return valueOf(at, binding.object);
    case Binding::Returned:
      return values.result;
    case Binding::Owner:
      return keyOfOwner(terms, valueOf(at, binding.object));
    case Binding::Written:
      break;
    }
    return outputs.lookup(binding.object);
  }

  /// An event that cannot be an object's first says that none is made.
  bool makesNothing(const Transfer &at, const Binding &binding,
                    TermId object) const {
    if (!binding.makesObject() || !isOwn(binding) || at.tuple.find(object))
      return false;
    Acceptor &acceptor = *analysis.property.acceptor;
    return acceptor.power() == Acceptor::Power::Finite &&
           acceptor.step(acceptor.start(), binding.event).kind ==
               Transition::Impossible;
  }

  bool hasFailed(Transfer &at) const {
    return !analysis.property.needSuccess.empty() && !run.threads &&
           terms[values.result].kind == Term::Handle &&
           !at.tuple.find(values.result) && isResultTested(at);
  }

  /// Whether the function itself has made the call that gave `object`, and has
  /// tested its result.
  bool usesFailure(const Transfer &at, const Binding &binding,
                   TermId object) const {
    const Term &handle = terms[identityOf(terms, object)];
    if (!at.tuple.hasFailure || handle.kind != Term::Handle ||
        handle.origin().function != at.frame->function ||
        !llvm::is_contained(analysis.property.needSuccess, binding.event))
      return false;
    const Body &body = run.program.body(at.frame->function);
    return useOfResult(run.program, body, handle.origin().node) ==
           ResultUse::Tested;
  }

  /// In a search: a library's call that releases a lock, and gives a status.
  bool onlyReleases(const Transfer &at) const {
    if (!at.isSearch() || !analysis.property.perThread || !at.choices.callee ||
        !run.program[at.choices.callee].inSystemHeader ||
        !terms[values.result].type.isSigned)
      return false;
    return llvm::all_of(bindings, [&](const Binding *binding) {
      return isOwn(*binding) && binding->effect == Binding::Emits &&
             !binding->condition &&
             finishes(*analysis.property.acceptor, binding->event);
    });
  }

  /// `< 0` is no test for the positive errors of a lock.
  bool assumeNoOverlookedError(Transfer &at, const Binding &binding) {
    const ScalarType type = terms[values.result].type;
    if (!isOwn(binding) || !analysis.property.perThread || !type.isSigned ||
        resultsWithEvent(run.program, binding, type) != ValueSet::only(0) ||
        !overlooksPositive(run.program, run.program.body(at.frame->function),
                           at.node))
      return true;
    run.notes.set(Notes::AssumesSuccess);
    return at.assume(terms.hasSign(values.result, 1), false);
  }

  void giveOwner(Transfer &at, const Binding &binding, TermId object) {
    const TermId owner = valueOf(at, binding.argument);
    if (run.threads)
      return run.threads->link();
    // A result that no event has made is any of those that the owner has.
    if (binding.place == Binding::Returned &&
        terms[object].kind != Term::Handle)
      for (const Alias &owned : ownedBy(at, keyOfOwner(terms, owner)))
        share(at, {owned.term, Share::Handed, at.choices.callee});
    else if (!binding.condition ||
             at.tuple.facts.allows(terms, valueOf(at, binding.condition), true))
      link(at, object, owner);
  }

  /// Whether a user's pattern asks about a value that is not followed.
  bool isGuessed(const Binding &binding) const {
    bool isUnknown = false;
    for (const ExprId asked : {binding.condition, binding.times})
      run.program.walk(asked, [&](const Expr &part) {
        isUnknown |= part.op == Op::Unknown;
      });
    return isUnknown && binding.isPromise;
  }

  void hide(Transfer &at) {
    const std::string &name = run.program[at.choices.callee].name;
    at.giveUp(llvm::StringRef(name).contains(' ')
                  ? name
                  : "it is not known what '" + name +
                        "' does to its arguments");
    // What is missed under a guard changes no state.
    if (!analysis.property.observesLocks && at.doubt == Doubt::None)
      at.doubt = Doubt::Unmodelled;
  }

  void emitOnAny(Transfer &&at, size_t index) {
    const Binding &binding = *bindings[index];
    const TermId condition = valueOf(at, binding.condition);
    if (Transfer other = at; condition && other.decide(condition, false))
      emit(std::move(other), index + 1);
    if (condition && !at.decide(condition, true))
      return;
    if (isOwn(binding) && !run.threads) {
      endangerHandles(at);
      at.tuple.hasSwept = true;
    }
    emit(std::move(at), index + 1);
  }

  void emit(Transfer &&at, size_t index) {
    if (index == bindings.size()) {
      at.tuple.hasFailure = at.tuple.hasFailure || hasFailed(at);
      if (onlyReleases(at) && isResultTested(at)) {
        const TermId succeeds = terms.isZero(values.result);
        Transfer failing = at;
        if (failing.doubt == Doubt::None)
          failing.doubt = Doubt::FailedRelease;
        if (failing.assume(succeeds, false))
          sink(std::move(failing), values.result);
        if (!at.assume(succeeds, true))
          return;
      }
      return sink(std::move(at), values.result);
    }
    const Binding &binding = *bindings[index];
    if (binding.effect == Binding::Hides)
      hide(at);
    if (at.isSearch() && at.doubt == Doubt::None && isGuessed(binding))
      at.doubt = Doubt::GuessedValue;
    if (binding.effect == Binding::Borrows || binding.effect == Binding::Hides)
      return emit(std::move(at), index + 1);
    run.notes.set(Notes::MeetsEvent,
                  isOwn(binding) && binding.effect == Binding::Emits);
    if (binding.object && run.program[binding.object].op == Op::Unknown)
      return emitOnAny(std::move(at), index);
    const TermId object = objectOf(at, binding);
    if (binding.effect == Binding::Links) {
      if (object && isOwn(binding))
        giveOwner(at, binding, object);
      return emit(std::move(at), index + 1);
    }
    const Repeat repeat = repeatOf(at, binding, object);
    if (repeat == Repeat::Exact || makesNothing(at, binding, object))
      return emit(std::move(at), index + 1);
    // Each argument has its own reference. Else the callee may notice, or not.
    if (repeat == Repeat::InOtherArgument && !analysis.property.isCounted) {
      emit(Transfer(at), index + 1);
      if (at.doubt == Doubt::None)
        at.doubt = Doubt::PassedTwice;
    }
    // Sends on the paths on which `condition` is false.
    const auto holds = [&](TermId condition, BindingOutcome::Kind otherwise) {
      if (!condition)
        return true;
      if (at.tuple.facts.allows(terms, condition, false))
        if (Transfer other = at; other.decide(condition, false)) {
          note(other, binding, otherwise, object);
          if (otherwise == BindingOutcome::Fails && isOwn(binding)) {
            other.choices.outcomes.back().assumed = condition;
            noteFailedLock(other, object);
          }
          if (otherwise == BindingOutcome::Refused && isOwn(binding) &&
              other.doubt == Doubt::None && dependsOnStoredArgument(binding))
            other.doubt = Doubt::GuessedValue;
          emit(std::move(other), index + 1);
        }
      if (at.doubt == Doubt::None && isOwn(binding) &&
          at.tuple.facts.allows(terms, condition, false) &&
          namesVariable(binding))
        at.doubt = Doubt::GuessedValue;
      return at.decide(condition, true);
    };
    if (!holds(valueOf(at, binding.condition), BindingOutcome::Refused))
      return;
    // `signalfd` gives its argument back only if it makes no descriptor.
    const bool returnsNewOne =
        terms[values.result].kind == Term::Handle && values.result != object &&
        argumentReturned(run.program, binding) && !terms[object].type.isPointer;
    if (const TermId assumed =
            returnsNewOne ? TermId() : valueOf(at, binding.assumed)) {
      const bool isTested = isResultTested(at);
      run.notes.set(Notes::AssumesSuccess, !isTested && isOwn(binding));
      if (isTested && !assumeNoOverlookedError(at, binding))
        return;
      if (isTested ? !holds(assumed, BindingOutcome::Fails)
                   : !at.assume(assumed, true))
        return;
    }
    if (binding.place == Binding::Written) {
      run.addWay(object);
      write(at, {valueOf(at, binding.object), object,
                 run.program.pointeeCell(binding.outputType)});
    }
    TermId counts;
    if (!binding.ignored && binding.place == Binding::Passed)
      assumeUsable(at, object);
    if (binding.ignored) {
      CallValues withObject = values;
      withObject.result = binding.makesObject() ? object : values.result;
      counts = terms.negate(at.valueOf(binding.ignored, &withObject));
    }
    // A call that tells its success by its result writes a valid number.
    if (counts && binding.place == Binding::Written && binding.assumed &&
        !binding.outputType.isPointer && !at.assume(counts, true))
      return;
    if (binding.makesObject() || !isOwn(binding) ||
        (counts && !at.tuple.facts.allows(terms, counts, true) &&
         !usesFailure(at, binding, object))) {
      if (!holds(counts, BindingOutcome::Refused))
        return;
      counts = {};
    }
    happen(std::move(at), index, object, counts);
  }

  /// Any pointer may be to the variable, but few are.
  bool namesVariable(const Binding &binding) const {
    bool names = false;
    run.program.walk(binding.condition, [&](const Expr &expr) {
      names |= expr.op == Op::VariableAddress;
    });
    return names;
  }

  /// As `fcntl` makes a descriptor for some commands only.
  bool dependsOnUnknownArgument(const Binding &binding) const {
    bool depends = false;
    run.program.walk(binding.condition, [&](const Expr &expr) {
      depends |= expr.op == Op::Argument &&
                 !terms.constantValue(values.arguments[expr.value]);
    });
    return depends;
  }

  /// Flags that are read from memory are mostly set to suit the code around.
  bool dependsOnStoredArgument(const Binding &binding) const {
    bool depends = false;
    run.program.walk(binding.condition, [&](const Expr &expr) {
      depends |= expr.op == Op::Argument && !expr.type.isPointer &&
                 (terms.readsInitialMemory(values.arguments[expr.value]) ||
                  !terms.isStable(values.arguments[expr.value])) &&
                 binding.place == Binding::NoObject;
    });
    return depends;
  }

  void create(Transfer &at, const Binding &binding, TermId handle) {
    if (!isOwn(binding) || at.tuple.find(handle))
      return;
    Object object{handle, run.variants.lookup(handle)};
    const uint32_t start = analysis.automaton(object.variant).entries.front();
    object.cases.edit().push_back(
        {{.from = start,
          .to = start,
          .isGrounded = true,
          .isKnown = true,
          .doubt = dependsOnUnknownArgument(binding) ? Doubt::UnknownArgument
                                                     : Doubt::None}});
    at.tuple.put(std::move(object));
    if (!at.isSearch())
      return;
    if (terms[handle].type.isPointer)
      return assumeNoErrorPointer(at, handle);
    // A wide number is narrowed without looking like a failure.
    if (const ScalarType type = terms[handle].type;
        type.isSigned && type.bits > ScalarType::integer().bits)
      std::ignore = at.restrict(handle, ValueSet::allOf(ScalarType::integer()));
    allowForReuse(at, handle);
  }

  /// A number that has become free is given out again.
  void allowForReuse(Transfer &at, TermId handle) {
    for (const SharedList<Object> all = at.tuple.objects;
         const Object &ended : all)
      if (terms.constantValue(ended.identity) && !ended.isNeutral())
        for (const TermId identity : {ended.identity, handle})
          changeEffects(at, *at.tuple.find(identity),
                        [](Effect &effect) { effect.doubt = Doubt::Reused; });
  }

  void happen(Transfer &&at, size_t index, TermId object, TermId counts) {
    const Binding &binding = *bindings[index];
    if (binding.makesObject())
      create(at, binding, object);
    const TermId times = binding.times ? valueOf(at, binding.times)
                                       : terms.constant(1, Symbols::CountType);
    if (run.threads) {
      note(at, binding, BindingOutcome::Happens, object);
      run.threads->happen(at, binding,
                          {object, spellingOf(at, binding), counts}, times);
      return emit(std::move(at), index + 1);
    }
    if (!isOwn(binding)) {
      note(at, binding, BindingOutcome::Happens, object);
      return repeatConstraint(std::move(at), index, object,
                              terms.constantValue(times));
    }
    if (!at.isSearch() || terms.constantValue(times))
      return step(std::move(at), index, object, counts, times);
    // Unseen code may well know how many there are.
    if (at.doubt == Doubt::None && analysis.property.unfinishedAnywhere)
      at.doubt = Doubt::GuessedValue;
    for (int64_t count = 0; count <= MaxTriedTimes; ++count) {
      const TermId number = terms.constant(count, terms[times].type);
      if (Transfer each = at;
          count == 0
              ? each.assume(terms.binary(Op::Less, number, times), false)
              : each.assume(terms.binary(Op::Equal, times, number), true))
        step(std::move(each), index, object, counts, number);
    }
  }

  void repeatConstraint(Transfer &&at, size_t index, TermId object,
                        std::optional<int64_t> times) {
    if (!times)
      at.giveUp("it is not known how often an event happens");
    if (times.value_or(0) <= 0)
      return emit(std::move(at), index + 1);
    const Binding &binding = *bindings[index];
    constrain(std::move(at), binding,
              binding.place == Binding::NoObject ? TermId() : object,
              [&](Transfer &&next) {
                repeatConstraint(std::move(next), index, object,
                                 *times <= MaxTriedTimes
                                     ? std::optional(*times - 1)
                                     : std::nullopt);
              });
  }

  /// Then the automaton says what may follow, as it does after `dup2`.
  bool isAlsoEvent(const Binding &takes) const {
    return llvm::any_of(bindings, [&](const Binding *other) {
      return isOwn(*other) && other->effect == Binding::Emits &&
             other->place == takes.place && other->object == takes.object;
    });
  }

  bool isStored(const Transfer &at, const Binding &binding) const {
    const Program &program = run.program;
    if (!binding.object || program[binding.object].op != Op::Argument)
      return false;
    const Expr &passed = program[at.current()
                                     .as<Call>()
                                     ->arguments[program[binding.object].value]
                                     .value];
    return passed.op == Op::Load &&
           run.program[passed.cell()].kind != Cell::Local &&
           !run.program[passed.cell()].isConstant;
  }

  /// `counts` is false for a value that the rules ignore.
  void step(Transfer &&at, size_t index, TermId object, TermId counts,
            TermId times) {
    const Binding &binding = *bindings[index];
    note(at, binding, BindingOutcome::Happens, object,
         terms.constantValue(times).value_or(1));
    if (binding.place == Binding::Owner)
      for (const Alias &owned : ownedBy(at, object))
        note(at, binding, BindingOutcome::Happens, owned.term);
    // If the object's own value is ignored, so are all its events, and those
    // paths need no case.
    const bool isOwnValue =
        terms.unconverted(object) == identityOf(terms, object);
    const Target target{object,
                        spellingOf(at, binding),
                        isOwnValue && !terms.hasAlternatives(object) ? TermId()
                                                                     : counts,
                        false,
                        {},
                        isStored(at, binding),
                        declarationOf(at, binding),
                        binding.event};
    noteLockEvent(at, binding, object, target.declared);
    if (binding.effect == Binding::Emits)
      noteRetaining(at, binding.event, object);
    run.givesResult |= binding.isForRoots && binding.object &&
                       run.program[binding.object].op == Op::Result;
    const bool goesOn =
        actOn(at, target, [&](Stepper &stepper, Case each, Cases &out) {
          // A test for -1 leaves other negative numbers, which no call gives.
          if (Case failed = each;
              each.effect.isAbsent && usesFailure(at, binding, object) &&
              (terms[object].type.isPointer ||
               failed.guard.restrict(terms, object, ValueSet::only(-1)))) {
            failed.effect.isKnown = true;
            stepper.report(Finding::Failed, failed, binding.event);
          }
          if (counts && !each.guard.assume(terms, counts, true)) {
            if (each.effect.isAbsent)
              out.push_back(std::move(each));
          } else if (binding.effect == Binding::Takes) {
            if (each.effect.isDisowned)
              at.report({.object = identityOf(terms, object),
                         .effect = each.effect,
                         .guard = each.guard,
                         .text = "{} is taken over twice"});
            each.effect.isTaken = !each.effect.isAbsent;
            each.effect.isDisowned |=
                each.effect.isTaken && !isAlsoEvent(binding);
            out.push_back(std::move(each));
          } else {
            stepper.step(std::move(each), binding.event, times, out);
          }
        });
    if (goesOn)
      emit(std::move(at), index + 1);
  }

  Run &run;
  Analysis &analysis;
  Terms &terms;
  llvm::ArrayRef<const Binding *> bindings;
  Sink sink;
  CallValues values;
  /// The new object of each output, by the expression of its address.
  llvm::SmallDenseMap<ExprId, TermId, 2> outputs;
};

} // namespace

void emitEvents(Transfer &&at, CallValues values,
                llvm::ArrayRef<const Binding *> bindings,
                llvm::function_ref<void(Transfer &&, TermId)> sink) {
  if (bindings.empty())
    return sink(std::move(at), values.result);
  Emitter(*at.run, bindings, sink).begin(std::move(at), std::move(values));
}

} // namespace pathverify
