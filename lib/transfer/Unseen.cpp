#include "transfer/Unseen.h"

#include "model/MemberNames.h"
#include "transfer/Accesses.h"
#include "transfer/CallbackEffects.h"
#include "transfer/LibraryBlocks.h"
#include "transfer/LibraryGuesses.h"
#include "transfer/LockGuesses.h"
#include "transfer/Nestings.h"
#include "transfer/Objects.h"
#include "transfer/Sharing.h"
#include "transfer/Stepper.h"

namespace pathverify {

/// What is read again from where a finished object was may be a new one.
static void allowForReplacement(Transfer &at, bool onlyGlobals) {
  Terms &terms = at.run->terms;
  for (const Object &object : at.tuple.objects) {
    const TermId identity = object.identity;
    if (llvm::none_of(object.cases, [&](const Case &each) {
          return each.effect.hasMoved && !isUnfinished(at, object, each.effect);
        }))
      continue;
    const TermId other =
        terms.make(Form::Same, identity,
                   at.fresh(Term::Symbol, terms[identity].type, Loss::Replaced),
                   terms[identity].type);
    for (const Memory known = at.tuple.memory; Slot slot : known.all())
      if (identityOf(terms, slot.value) == identity &&
          (!onlyGlobals || terms.leaves(slot.address).empty()) &&
          isExposed(at, slot.address)) {
        slot.value = terms.convert(other, terms[slot.value].type);
        at.tuple.memory.put(slot);
      }
    if (const CellId cell = at.run->cells.lookup(identity);
        cell && (!onlyGlobals || terms.leaves(identity).empty()) &&
        !at.tuple.memory.find(terms[identity].left))
      at.tuple.memory.put({terms[identity].left, other, cell, false});
  }
}

static void noteUnguarded(Run &run, TermId tested) {
  if (!tested || !run.terms.readsInitialMemory(tested))
    return;
  if (const CellId cell = run.cells.lookup(tested))
    Notes::add(run.notes.unguarded, cell);
  noteUnguarded(run, run.terms[tested].left);
  noteUnguarded(run, run.terms[tested].right);
}

/// What is tested without a lock has no guard. But the same code may have run
/// in another thread since, and have written what it writes here.
static void acquire(Transfer &at, const Notes &notes) {
  if (at.keepsMemory())
    return;
  Run &run = *at.run;
  if (!std::exchange(at.tuple.hasAcquired, true)) {
    for (const Fact &fact : at.tuple.facts.all())
      noteUnguarded(run, fact.term);
    for (const CellId cell : notes.unguarded)
      Notes::add(run.notes.unguarded, cell);
  }
  const CellSet &written = run.ownWrites();
  at.tuple.changed.insert(written);
  at.tuple.memory.erase([&](const Slot &slot) {
    return !slot.isWritten && written.lists(slot.cell);
  });
}

/// A coroutine may go on in another thread, or never.
static void suspend(Transfer &at) {
  at.run->notes.set(Notes::Suspends);
  at.run->notes.set(Notes::AssumesResumption, !at.tuple.objects.empty());
  clobber(at, {.extent = CellSet::All});
  if (!at.run->analysis.property.perThread)
    return;
  for (const SharedList<Object> all = at.tuple.objects; Object object : all) {
    Stepper stepper(at, object);
    for (const Case &each : possibleCases(at, object))
      if (!each.effect.isNeutral() && isUnfinished(at, object, each.effect))
        stepper.report(Finding::Suspended, each);
  }
}

void allowForUnseen(Transfer &at, const Notes &notes,
                    llvm::ArrayRef<TermId> arguments) {
  Run &run = *at.run;
  run.notes.merge(notes);
  if (!notes.callbacks.empty() && llvm::any_of(arguments, [&](TermId value) {
        return run.terms[run.terms.address(value).base].kind == Term::Local;
      }))
    for (const FunctionId callback : notes.callbacks)
      Notes::add(run.notes.callbacksOnLocals, callback);
  at.tuple.hasFailure &= !notes.has(Notes::MayReplaceGlobals);
  if (notes.has(Notes::MayReplaceGlobals) ||
      (notes.has(Notes::MayReplace) && at.tuple.hasFailedLock))
    guessAboutUnseen(at);
  if (notes.has(Notes::Acquires))
    acquire(at, notes);
  if (!run.hasEvents)
    return;
  const bool runsKept = notes.has(Notes::RunsKeptCallbacks);
  if (run.analysis.followsLocking && !notes.callbacks.empty() &&
      mayHaveEvents(at, notes.callbacks))
    noteUnknownTaking(at);
  auto callbacks = (runsKept ? run.notes : notes).callbacks;
  llvm::erase_if(callbacks, [&](FunctionId callback) {
    return answersForItself(run.analysis, callback);
  });
  if (!callbacks.empty() &&
      (!at.tuple.objects.empty() || !run.analysis.property.hasObject() ||
       at.tuple.hasFiledHandle) &&
      mayHaveEvents(at, callbacks)) {
    if (runsKept && at.tuple.hasFiledHandle)
      at.giveUp("a function with events may be run on an object that was "
                "put into a structure");
    allowForCallbacks(at, callbacks, arguments, runsKept);
  }
  if (at.isSearch() &&
      (notes.has(Notes::MayReplace) || notes.has(Notes::MayReplaceGlobals)))
    allowForReplacement(at, !notes.has(Notes::MayReplace));
  // A fault still shows here if no other thread can have prevented it.
  if (!at.isSearch() || run.analysis.property.perThread ||
      !mayHaveEvents(at, notes.tasks))
    return;
  at.tuple.hasThreads = true;
  if (run.focus->kind == Focus::Given)
    at.doubt = Doubt::Unmodelled;
}

/// How far a table is searched for functions.
constexpr int64_t MaxTableEntries = 64;

void findCallbacks(Transfer &at, const Share &how) {
  Run &run = *at.run;
  Terms &terms = run.terms;
  if (!run.hasEvents || run.threads || (how.ways & Share::Handed) == 0 ||
      (how.receiver && (run.program[how.receiver].inSystemHeader ||
                        run.program[how.receiver].hasBody ||
                        run.program[how.receiver].role != Role::None)))
    return;
  Notes notes;
  const auto add = [&](FunctionId function) {
    if (run.analysis.calls.leadsToEvents(function))
      Notes::add(notes.callbacks, function);
  };
  llvm::SmallSetVector<TermId, 4> blocks;
  const auto visit = [&](TermId value) {
    const TermId base = terms.address(identityOf(terms, value)).base;
    if (terms[base].kind == Term::Function)
      add(FunctionId(terms[base].value));
    else if (terms[base].isPrivate() ||
             (terms[base].kind == Term::Global &&
              run.program[terms[base].cell()].isConstant &&
              run.program[terms[base].cell()].type.bits != 8))
      blocks.insert(base);
  };
  // A constant, such as a table of operations, holds what it began with.
  const auto visitConstant = [&](TermId table) {
    const auto step =
        static_cast<int64_t>(terms.bytesOf(ScalarType::pointer()));
    for (int64_t entry = 0; entry < MaxTableEntries; ++entry)
      if (const TermId value = at.staticValue(
              terms.advance(table, entry * step), ScalarType::pointer()))
        visit(value);
  };
  visit(how.value);
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (!terms[blocks[next]].isPrivate())
      visitConstant(blocks[next]);
    for (const Slot &slot : at.tuple.memory.all()) {
      if (!slot.isWritten || terms.address(slot.address).base != blocks[next])
        continue;
      visit(slot.value);
      if (const auto mark = terms.constantValue(slot.value))
        llvm::for_each(
            run.program.source().methodsMarkedBy(
                slot.cell, *mark, terms[blocks[next]].kind == Term::Allocation),
            add);
    }
  }
  llvm::erase_if(notes.callbacks, [&](FunctionId callback) {
    return llvm::is_contained(at.current().as<Call>()->callbacks, callback) &&
           how.receiver == at.choices.callee;
  });
  notes.foundCallbacks = notes.callbacks;
  if (!notes.callbacks.empty())
    allowForUnseen(at, notes, how.value);
}

void keepCallbacks(Transfer &at, const Call &call,
                   llvm::ArrayRef<TermId> arguments) {
  const Function &callee = at.run->program[at.choices.callee];
  Notes notes;
  for (const FunctionId callback : call.callbacks)
    Notes::add(notes.callbacks, callback);
  // Its own body may find them by the types of its arguments.
  if (at.run->hasEvents && callee.inSystemHeader && callee.operations.empty())
    for (const FunctionId found :
         at.run->analysis.calls.eventfulMentions(at.choices.callee))
      Notes::add(notes.callbacks, found);
  notes.set(Notes::SetsHandler, callee.setsHandler && !call.callbacks.empty());
  notes.set(Notes::RunsKeptCallbacks, !callee.setsHandler);
  allowForUnseen(at, notes, arguments);
}

namespace {

class UnseenCall {
public:
  UnseenCall(Transfer &at, const Call &call, llvm::ArrayRef<TermId> values,
             bool isStandIn)
      : at(at), run(*at.run), terms(run.terms), call(call), values(values),
        id(at.choices.callee ? at.choices.callee : call.namedAs),
        callee(id ? &run.program[id] : nullptr),
        role(callee ? callee->role : Role::None), isStandIn(isStandIn) {}

  void apply() {
    if (role == Role::Frees && !values.empty())
      return share(at, {values.front(), Share::Freed});
    if (role == Role::Suspends)
      return suspend(at);
    // Its result may point into what it is given.
    if (callee && callee->isPure && call.result &&
        run.program[call.result].type.isPointer)
      for (const TermId value : values)
        if (terms[value].type.isPointer)
          share(at, {value, Share::Exposed});
    if (callee && callee->isPure && call.result)
      for (const TermId value : values)
        if (terms[identityOf(terms, value)].kind == Term::Handle)
          share(at, {value, Share::Shown});
    if ((callee && callee->isPure) || role == Role::Allocates ||
        role == Role::AllocatesZeroed || role == Role::Jumps)
      return;
    const bool isDescribed =
        callee && (!callee->bindings.empty() || role != Role::None) &&
        role != Role::StartsThread;
    allowForUnseen(at, notes(isDescribed), values);
    if (role == Role::StartsThread && run.hasEvents &&
        run.analysis.property.perThread && copiesWithEvents())
      at.giveUp("the copy of a thread's argument has events");
    if (operates(Sync::Unlock))
      clobber(at, {.isReleased = true});
    // A stream may lead to a buffer of the program's.
    const bool writesFreely =
        callee && isOnlyNamed(run.analysis.rules, *callee);
    bool changesAll = role == Role::Waits || writesFreely ||
                      (isLibrary() && run.notes.has(Notes::LendsBuffer));
    const bool exposes = !isDescribed || lendsBuffer();
    const bool mayKeep = writesFreely || givesPointerBack();
    for (const auto [index, value] : llvm::enumerate(values)) {
      if (terms.constantValue(value))
        continue;
      const bool leadsOn = (call.arguments[index].holdsPointers ||
                            (isDescribed && call.arguments[index].isRecord &&
                             holdsOwnAddress(value))) &&
                           !isObject(index) &&
                           (!callee || callee->operations.empty());
      // Among threads, to expose an object would give up all that lies around
      // it.
      const bool isOnlyWritten = run.threads && writesFreely &&
                                 isObject(index) &&
                                 !call.arguments[index].isRecord;
      const bool isKept =
          call.arguments[index].writable &&
          (isObject(index) ? writesFreely && !isOnlyWritten : mayKeep);
      const Share how{value,
                      static_cast<uint8_t>(
                          (exposes || leadsOn || isKept ? Share::Exposed : 0) |
                          (hands(index) ? Share::Handed : 0)),
                      id};
      changesAll |= leadsOn && (isDescribed || call.arguments[index].isRecord);
      if (!call.arguments[index].variadic)
        checkHandOver(at, how);
      if (isLibrary() && isDescribed && callee->operations.empty() &&
          (role == Role::Waits || leadsOn))
        checkContents(at, value);
      if (!isStandIn)
        findCallbacks(at, how);
      share(at, how);
      if (isLibrary() && !isDescribed && isDestructor(callee->name))
        handOverContents(at, value, call.arguments[index].pointeeBytes, id);
      if (isShown(index))
        share(at, {value, Share::Shown});
      if (call.arguments[index].writable && isOnlyWritten)
        fill(at,
             {terms.convert(value, ScalarType::pointer()),
              call.arguments[index].pointeeBytes, Region::Changed},
             at.tuple);
      if (call.arguments[index].writable && !isObject(index))
        writeOutputOrCursor(call.arguments[index],
                            terms.convert(value, ScalarType::pointer()));
      if (const TermId base = terms.address(resolve(terms, value)).base;
          !call.callbacks.empty() && terms[base].isPrivate())
        shuffle(base);
    }
    if (!isDescribed || changesAll)
      clobber(at, {.extent = callee && callee->isLeaf &&
                                     call.callbacks.empty() && !changesAll
                                 ? CellSet::AllButFields
                                 : CellSet::All});
  }

  TermId result() {
    const ScalarType type = call.result ? run.program[call.result].type
                            : callee    ? callee->resultType
                                        : ScalarType();
    if (type.bits == 0 ||
        (!call.result && (!callee || callee->bindings.empty())))
      return {};
    if (call.isMacro && call.result)
      return read(at, at.addressOf(call.result), call.result, type);
    if ((role == Role::Allocates || role == Role::AllocatesZeroed) &&
        type.isPointer) {
      const TermId block = at.fresh(Term::Allocation, type);
      if (role == Role::AllocatesZeroed)
        fill(at, {block, 0, Region::Zeros}, at.tuple);
      return block;
    }
    if (const TermId inside = pointerIntoBlocks(type))
      return inside;
    if (repeatsItsAnswer())
      return answer(type);
    if (callee && callee->returns == Role::ReturnsNull)
      return terms.constant(0, type);
    run.notes.set(Notes::IsInexact, isStandIn);
    const TermId value = isStandIn
                             ? at.fresh(Term::Lost, type, Loss::Unmodelled)
                             : at.fresh(Term::Symbol, type);
    if (const ValueSet results =
            type.isSigned ? statedResults(type) : ValueSet();
        !results.empty())
      std::ignore = at.restrict(value, results);
    return value;
  }

private:
  bool isLibrary() const { return callee && callee->inSystemHeader; }

  /// A pointer from a library that may lead into a block which the call is
  /// given, directly or in a variable.
  TermId pointerIntoBlocks(ScalarType type) {
    if (!run.analysis.dereference || !type.isPointer || !isLibrary() ||
        (role != Role::None && role != Role::Pure))
      return {};
    llvm::SmallVector<TermId> given(values);
    for (const TermId value : values)
      if (const Slot *slot =
              isPointerVariable(value) ? at.tuple.memory.find(value) : nullptr)
        given.push_back(slot->value);
    TermId inside;
    for (const TermId value : given)
      if (const TermId block = identityOf(terms, terms.address(value).base);
          terms[value].type.isPointer &&
          (at.tuple.find(block) || terms.is(block, Form::Answer)))
        inside = terms.make(Form::Answer,
                            inside ? inside : at.fresh(Term::Symbol, type),
                            block, type);
    return inside;
  }

  bool isPointerVariable(TermId address) const {
    return terms[address].kind == Term::Local &&
           run.program[terms[address].cell()].type.isPointer;
  }

  /// `strtol` and `strsep` leave such a pointer in an output.
  void writeOutputOrCursor(const Argument &argument, TermId pointer) {
    const TermId cursor = run.hasEvents && isPointerVariable(pointer) &&
                                  !argument.isRecord && callee &&
                                  !callee->isNamedBy(run.analysis.propertyId)
                              ? pointerIntoBlocks(ScalarType::pointer())
                              : TermId();
    writeOutput(argument, pointer);
    if (!cursor)
      return;
    run.addWay(cursor);
    write(at,
          {pointer, cursor, run.program.pointeeCell(ScalarType::pointer())});
  }

  /// Empty if no rule says.
  ValueSet statedResults(ScalarType type) const {
    constexpr int LastError = 4095;

    if (callee && callee->returns == Role::ReturnsError)
      return {-LastError, 0};
    switch (isLibrary() ? callee->returns : Role::None) {
    case Role::ReturnsStatus:
      return {-1, 0};
    case Role::ReturnsFailure:
      return {-1, -1};
    case Role::ReturnsCount:
      return {-1, ValueSet::allOf(type).max()};
    default:
      return {};
    }
  }

  bool operates(Sync operation) const {
    return callee && llvm::any_of(callee->operations, [&](const Binding &each) {
             return each.operation() == operation;
           });
  }

  TermId versionAddress(TermId pointer) {
    return terms.make(Form::Ghost, terms.constant(-1, ScalarType::integer()),
                      terms.address(resolve(terms, pointer)).base,
                      ScalarType::pointer());
  }

  bool repeatsItsAnswer() const {
    if (!callee)
      return false;
    if (callee->bindings.empty())
      return callee->isObserver ||
             (!values.empty() && (role == Role::Pure || callee->isPure));
    // As `isatty(1)`. An answer about a handle would hold on to that.
    return callee->isObserver && isLibrary() &&
           llvm::all_of(values, [&](TermId value) {
             return terms.constantValue(value).has_value();
           });
  }

  /// No warning rests on getting two answers to one question.
  TermId answer(ScalarType type) {
    TermId value = terms.leaf(Term::Function, id.index, ScalarType::pointer());
    if (values.empty())
      value = terms.make(Form::Answer, value, terms.truth(false), type);
    for (const TermId argument : values) {
      value = terms.make(Form::Answer, value, identityOrValue(argument), type);
      if (const Slot *version =
              at.isSearch() && role != Role::Pure
                  ? at.tuple.variables.find(versionAddress(argument))
                  : nullptr)
        value = terms.make(Form::Answer, value, version->value, type);
    }
    return at.bounded(
        role == Role::Pure ? value : staleValue(at, terms.truth(false), value));
  }

  TermId identityOrValue(TermId value) {
    return terms[value].type.isPointer ? resolve(terms, value) : value;
  }

  bool lendsBuffer() const {
    return callee && callee->keepsBuffer &&
           llvm::any_of(llvm::enumerate(values), [&](const auto &each) {
             return call.arguments[each.index()].writable &&
                    !terms.constantValue(each.value()) &&
                    !isObject(each.index());
           });
  }

  /// As a result that is used, or in an output: it may point into an argument.
  bool givesPointerBack() const {
    return role == Role::None && callee && callee->operations.empty() &&
           ((call.result && run.program[call.result].type.isPointer) ||
            llvm::any_of(call.arguments, [&](const Argument &argument) {
              return argument.writable && !argument.isRecord &&
                     argument.pointeeBytes * 8 == run.program.pointerBits;
            }));
  }

  /// Whether it points to a variable that holds the address of another, however
  /// deep in it and in whatever type.
  bool holdsOwnAddress(TermId pointer) const {
    const TermId base = terms.address(pointer).base;
    return terms[base].kind == Term::Local &&
           llvm::any_of(at.tuple.memory.all(), [&](const Slot &slot) {
             return terms.address(slot.address).base == base &&
                    terms[terms.address(terms.unconverted(slot.value)).base]
                            .kind == Term::Local;
           });
  }

  /// Whether it has events in its own thread, before the new one begins.
  bool copiesWithEvents() const {
    if (!callee->invocation || !run.analysis.isEventful(callee->invocation))
      return false;
    for (const Node &node : run.program.body(callee->invocation).nodes)
      if (const auto *inner = node.as<Call>(); inner && inner->callee) {
        if (llvm::any_of(run.program[inner->callee].operations,
                         [](const Binding &each) {
                           return each.operation() == Sync::Fork;
                         }))
          return false;
        if (run.analysis.isEventful(*inner))
          return true;
      }
    return false;
  }

  /// A task for which no thread is started is kept, to be run later.
  bool mayDeferTask() const {
    CallValues given;
    given.arguments.assign(values.begin(), values.end());
    return llvm::any_of(callee->operations, [&](const Binding &each) {
      bool isAboutResult = false;
      run.program.walk(each.condition, [&](const Expr &expr) {
        isAboutResult |= expr.op == Op::Result;
      });
      return each.operation() == Sync::Start && each.condition &&
             !isAboutResult &&
             at.tuple.facts.allows(terms, at.valueOf(each.condition, &given),
                                   false);
    });
  }

  Notes notes(bool isDescribed) const {
    Notes found;
    if (role == Role::StartsThread && call.callbacks.empty())
      Notes::add(found.tasks, {});
    if (!callee || !callee->runsTaskOnce())
      for (const FunctionId callback : call.callbacks)
        Notes::add(role == Role::StartsThread ? found.tasks : found.callbacks,
                   callback);
    // A thread also converts and destroys what it is given.
    if (CallGraph &calls = run.analysis.calls;
        role == Role::StartsThread && callee->invocation &&
        calls.leadsToEvents(callee->invocation) &&
        llvm::none_of(call.callbacks, [&](FunctionId task) {
          return task && calls.leadsToEvents(task);
        }))
      Notes::add(found.tasks, callee->invocation);
    if (role == Role::StartsThread && mayDeferTask())
      for (const FunctionId task : found.tasks)
        Notes::add(found.callbacks, task);
    found.set(Notes::SetsHandler,
              callee && callee->setsHandler && !call.callbacks.empty());
    found.set(Notes::LendsBuffer, lendsBuffer());
    found.set(Notes::CallsUnknownTarget, !callee && !isStandIn);
    found.set(Notes::Acquires,
              operates(Sync::Lock) || operates(Sync::LockShared));
    found.set(Notes::MayReplaceGlobals,
              !callee || (!callee->inSystemHeader && !isDescribed));
    found.set(Notes::MayReplace,
              !isDescribed && !(callee && callee->isLeaf) &&
                  llvm::any_of(call.arguments, [](const Argument &argument) {
                    return argument.writable;
                  }));
    return found;
  }

  /// Whether a rule names the argument as an object or as an output.
  bool isObject(size_t index) const {
    bool isNamed = false;
    if (callee)
      for (const Binding &binding : callee->bindings)
        if (binding.place == Binding::Passed ||
            binding.place == Binding::Owner ||
            (run.hasEvents && binding.protocol == run.analysis.propertyId))
          run.program.walk(binding.object, [&](const Expr &expr) {
            isNamed |= expr.op == Op::Argument &&
                       static_cast<size_t>(expr.value) == index;
          });
    return isNamed;
  }

  bool hands(size_t index) const {
    const TermId value = identityOf(terms, values[index]);
    // A library may keep a message that holds a handle, or pass it on.
    if (callee && callee->isNamedBy(run.analysis.propertyId))
      return isLibrary() && role == Role::None && run.analysis.hasHandles &&
             !run.analysis.dereference && terms[value].kind == Term::Local &&
             !isObject(index) &&
             call.arguments[index].pointeeBytes ==
                 run.program[terms[value].cell()].bytes;
    // A number is mostly there to be printed.
    if (!terms[value].type.isPointer)
      return !call.arguments[index].variadic && terms[value].type.bits >= 32;
    // The bytes that a library function is shown lead nowhere else.
    return role != Role::Waits &&
           !(isLibrary() && role == Role::None && call.callbacks.empty() &&
             terms.address(value).base != value);
  }

  /// Whether a call that takes no object over may still keep a copy of one: in
  /// a message, a registration or a text.
  bool isShown(size_t index) const {
    if (!run.hasEvents || !run.analysis.hasHandles || run.threads ||
        isObject(index) || hands(index))
      return false;
    const TermId value = identityOf(terms, values[index]);
    if (terms[value].kind == Term::Handle)
      return call.arguments[index].variadic && callee && callee->isLeaf;
    return terms[terms.address(value).base].isPrivate() && role == Role::None;
  }

  /// A call such as `read` may fill all of a structure that it is given.
  void overwriteObjects(const Access &bytes) {
    overwriteLocks(at, bytes);
    if (!terms[terms.address(bytes.address).base].isPrivate())
      doubtHandlesIn(at, bytes, "{} may be overwritten while it is unfinished",
                     /*followsLinks=*/false);
  }

  void writeOutput(const Argument &argument, TermId pointer) {
    if (at.isSearch())
      at.tuple.variables.put({versionAddress(pointer),
                              at.fresh(Term::Symbol, ScalarType::integer())});
    const TermId base = terms.address(resolve(terms, pointer)).base;
    if (!isOutput(callee, argument)) {
      if (terms[base].isPrivate() || terms[base].kind == Term::Input)
        share(at, {pointer, Share::Exposed});
      return clobber(at, {.extent = CellSet::All});
    }
    if (isLibrary() && !callee->bindings.empty() &&
        (argument.pointeeBytes != 0 || argument.isRecord))
      overwriteObjects({resolve(terms, pointer), argument.pointeeBytes});
    // A pointer to one element of an array is as good as the array.
    const bool isScalar = call.callbacks.empty() &&
                          argument.pointeeBytes != 0 &&
                          argument.pointeeBytes <= sizeof(int64_t) &&
                          !(argument.isRecord && isLibrary());
    const Slot *slot = at.tuple.memory.find(pointer);
    const bool isField = slot && run.program[slot->cell].kind == Cell::Field;
    if (!isScalar || (terms[base].isStorage() && !isField &&
                      (terms[base].kind == Term::Allocation ||
                       run.program[terms[base].cell()].type.bits != 0)))
      fill(at,
           {pointer,
            isScalar || terms[pointer].kind == Term::Allocation
                ? 0
                : argument.pointeeBytes,
            Region::Changed},
           at.tuple);
    if (isScalar)
      fill(at,
           {pointer, argument.pointeeBytes,
            isStandIn ? Region::Lost : Region::Fresh},
           at.tuple);
  }

  /// Callbacks may move what a block holds to any place in it.
  void shuffle(TermId base) {
    const Memory known = at.tuple.memory;
    bool holdsObjects = false;
    for (const Slot &slot : known.all()) {
      const Names names = namesOf(terms, slot.value);
      if (terms.address(slot.address).base != base || !slot.isWritten ||
          (names.loss == Loss::None &&
           llvm::all_of(names.all, [&](TermId name) {
             const Term &block = terms[terms.address(name).base];
             return block.isStorage() &&
                    (!isLibrary() || role != Role::None ||
                     (block.kind == Term::Global &&
                      run.program[block.cell()].isConstant));
           })))
        continue;
      holdsObjects = true;
      const TermId anywhere = terms.binary(
          Op::Add, base,
          terms.leaf(Term::Somewhere, at.site().code(), ScalarType::offset()));
      write(at, {anywhere, at.oneOf(names, terms[slot.value].type, Loss::Index),
                 slot.cell});
    }
    if (!holdsObjects)
      return;
    at.tuple.memory.erase([&](const Slot &slot) {
      const Slot *before = known.find(slot.address);
      return terms.address(slot.address).base == base && before &&
             terms.constantValue(before->value);
    });
    at.tuple.regions.edit().push_back({base});
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  const Call &call;
  llvm::ArrayRef<TermId> values;
  FunctionId id;
  const Function *callee;
  Role role;
  /// It stands for bodies, which may hand back what they can reach.
  bool isStandIn;
};

} // namespace

TermId callUnseen(Transfer &at, const Call &call,
                  llvm::ArrayRef<TermId> arguments, bool isStandIn) {
  UnseenCall unseen(at, call, arguments, isStandIn);
  if (!call.isMacro)
    unseen.apply();
  return unseen.result();
}

} // namespace pathverify
