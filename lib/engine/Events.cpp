#include "engine/Events.h"

#include "engine/Objects.h"
#include "engine/Stacks.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// More repeats than any automaton can tell apart.
constexpr int64_t MaxTimes = 4096;
constexpr int64_t MaxUnknownTimes = 8;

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
  // A call that a constraint rules out cannot break the property.
  llvm::SmallVector<const Binding *, 2> ordered;
  for (const bool isOfProperty : {false, true})
    llvm::copy_if(found, std::back_inserter(ordered), [&](const Binding *each) {
      return (each->protocol == analysis.propertyId) == isOfProperty;
    });
  return ordered;
}

bool isResultTested(const State &state, const Call &call) {
  Analysis &analysis = state.analysis();
  const auto [known, isNew] = analysis.resultUses.try_emplace(&call);
  if (isNew)
    known->second =
        useOfResult(analysis.program,
                    analysis.program.body(state.context->function), state.node);
  return known->second == ResultUse::Tested ||
         (known->second == ResultUse::Returned &&
          state.context->isResultTested);
}

namespace {

/// One tuple, with what the call has done to it so far.
struct Branch : Calling {
  /// The new object of each output, by the expression of its address.
  llvm::SmallVector<std::pair<ExprId, TermId>, 2> outputs;
  /// An event happens once for each object, however many patterns match.
  llvm::SmallVector<std::tuple<ProtocolId, EventId, TermId>, 2> emitted;
};

/// Takes a set of branches through one binding.
class Emitter {
public:
  Emitter(Analysis &analysis, const Call &call, const Binding &binding,
          std::vector<Branch> &out)
      : analysis(analysis), terms(analysis.terms), call(call), binding(binding),
        isOfProperty(binding.protocol == analysis.propertyId), out(out) {}

  void emit(Branch branch) {
    branch.state.run->metEvent |=
        isOfProperty && binding.effect == Binding::Emits;
    if (binding.effect == Binding::Borrows)
      out.push_back(std::move(branch));
    else if (binding.place == Binding::NoObject)
      emitOn(std::move(branch), {});
    else if (binding.place == Binding::Passed)
      emitOnPassed(std::move(branch));
    else
      emitOnNew(std::move(branch));
  }

private:
  /// Evaluates a part of the binding that has to be known exactly.
  TermId require(Branch &branch, ExprId part, Span *name = nullptr) {
    branch.state.demand(part);
    analysis.program.walk(part, [&](const Expr &expr) {
      if (expr.op != Op::Argument)
        return;
      branch.state.demand(call.arguments[expr.value].value);
      if (name)
        *name = call.arguments[expr.value].span;
    });
    return branch.state.evaluate(part, &branch.values);
  }

  /// False if `condition` cannot equal `holds`; if absent, it is true.
  bool assume(Branch &branch, ExprId condition, bool holds) {
    if (!condition)
      return holds;
    const TermId term = branch.state.evaluate(condition, &branch.values);
    return !term || branch.state.tuple.facts.assume(terms, term, holds);
  }

  bool isIgnored(Branch &branch, const CallValues &values) {
    const TermId term = binding.ignored
                            ? branch.state.evaluate(binding.ignored, &values)
                            : TermId();
    return term && !branch.state.tuple.facts.allows(terms, term, false);
  }

  void record(Branch &branch, BindingOutcome::Kind kind) {
    branch.state.move.choices.outcomes.push_back({&binding, kind});
  }

  /// Whether `identity` is, or is reached through, a new object.
  bool involvesNewObject(TermId identity) const {
    return llvm::any_of(terms.leaves(identity), [&](TermId leaf) {
      return terms[leaf].kind == Term::Handle ||
             terms[leaf].kind == Term::Foreign;
    });
  }

  bool isNullOrReadFromNull(TermId id) const {
    const Term &term = terms[terms.address(id).base];
    if (term.kind == Term::Initial)
      return isNullOrReadFromNull(term.left);
    // Higher constants may be the addresses of devices.
    constexpr uint64_t PageBytes = 4096;
    return term.kind == Term::Constant && term.type.isPointer &&
           static_cast<uint64_t>(term.value) < PageBytes;
  }

  void emitOnPassed(Branch branch) {
    State &state = branch.state;
    Span name;
    TermId identity = require(branch, binding.object, &name);
    identity =
        identity ? resolveAlias(state, terms.unconverted(identity)) : identity;
    if (!isOfProperty) {
      // Any other object of the constraint may be this one.
      llvm::erase_if(state.tuple.objects, [&](const Object &object) {
        return object.protocol == binding.protocol &&
               object.identity != identity;
      });
    }
    const bool isNoObject = !identity || isIgnored(branch, branch.values) ||
                            isNullOrReadFromNull(identity);
    if (isNoObject || (isOfProperty && !isFollowed(state, identity, name)))
      out.push_back(std::move(branch));
    else if (!binding.ignored || assume(branch, binding.ignored, false))
      emitOn(std::move(branch), identity);
  }

  /// Whether it is neither from outside nor the result of a call, and so may be
  /// any object of the run's own.
  bool isLostPointer(const Run &run, TermId identity) const {
    const Term &base = terms[terms.address(identity).base];
    if (base.kind == Term::Initial)
      return run.tablesWritten.contains(terms.address(base.left).base);
    if (base.kind != Term::Symbol)
      return base.kind == Term::Operation;
    const auto place = base.origin().node();
    return !base.origin().isWidening() &&
           (!place ||
            !analysis.program.body(place->first)[place->second].as<Call>());
  }

  bool isFollowed(State &state, TermId identity, Span name) {
    if (involvesNewObject(identity)) {
      if (!terms[identity].isLeaf())
        state.reportLimit("an object is computed from another object");
      return terms[identity].kind == Term::Handle;
    }
    if (terms[terms.address(identity).base].isPick())
      state.report(
          {.text = "an object is picked from a table by an unknown index",
           .doubt = Doubt::Blurred});
    const bool isEvent = binding.effect == Binding::Emits;
    const bool isSubject =
        sight(state, identity, isEvent ? binding.event : EventId(), name);
    if (isEvent && allowForAliases(state, identity, binding.event) &&
        !isSubject)
      state.move.choices.outcomes.push_back(
          {&binding, BindingOutcome::OnOtherObject});
    if (isSubject && analysis.program[binding.object].type.isPointer) {
      state.assumeUsable(identity);
      if (state.run->root.kind != Root::Callable &&
          isLostPointer(*state.run, identity)) {
        state.reportLimit(
            "it is not known which object a pointer in memory leads to");
        state.tuple.doubt = Doubt::Blurred;
      }
    }
    return isSubject;
  }

  TermId newObjectOf(const Branch &branch) const {
    for (const auto &[address, object] : branch.outputs)
      if (binding.place == Binding::Written && address == binding.object)
        return object;
    return binding.place == Binding::Returned ? branch.values.result : TermId();
  }

  /// As `fcntl` makes a descriptor for some commands only.
  bool dependsOnUnknownArgument(const Branch &branch) const {
    bool depends = false;
    analysis.program.walk(binding.condition, [&](const Expr &expr) {
      depends |= expr.op == Op::Argument &&
                 !terms.constantValue(branch.values.arguments[expr.value]);
    });
    return depends;
  }

  void emitOnNew(Branch branch) {
    const TermId identity = newObjectOf(branch);
    if (!identity || (isOfProperty && terms[identity].kind != Term::Handle)) {
      out.push_back(std::move(branch));
      return;
    }
    State &state = branch.state;
    if (!findObject(state, binding.protocol, identity)) {
      llvm::erase_if(state.tuple.objects, [&](const Object &object) {
        return object.protocol == binding.protocol;
      });
      state.tuple.objects.push_back(
          inStartState(state, binding.protocol, identity, Object::Created));
      state.tuple.objects.back().isUnwritten =
          binding.place == Binding::Written;
    }
    // Paths on which it is no object are covered by those that do not follow
    // it.
    if (isOfProperty && dependsOnUnknownArgument(branch))
      state.tuple.doubt = Doubt::UnknownArgument;
    CallValues values = branch.values;
    values.result = identity;
    const TermId ignored =
        binding.ignored ? state.evaluate(binding.ignored, &values) : TermId();
    if (!isOfProperty || !ignored ||
        state.tuple.facts.assume(terms, ignored, false))
      emitOn(std::move(branch), identity);
  }

  /// Follows both outcomes of the binding's conditions.
  void emitOn(Branch branch, TermId identity) {
    const std::tuple key{binding.protocol, binding.event, identity};
    if (binding.effect == Binding::Emits &&
        llvm::is_contained(branch.emitted, key)) {
      out.push_back(std::move(branch));
      return;
    }
    if (binding.condition) {
      if (Branch refused = branch; assume(refused, binding.condition, false)) {
        record(refused, BindingOutcome::Refused);
        out.push_back(std::move(refused));
      }
      if (!assume(branch, binding.condition, true))
        return;
    }
    if (binding.assumed && !isResultTested(branch.state, call)) {
      branch.state.run->assumedSuccess |= isOfProperty;
    } else if (binding.assumed) {
      if (Branch failed = branch; assume(failed, binding.assumed, false)) {
        record(failed, BindingOutcome::Fails);
        out.push_back(std::move(failed));
      }
    }
    if (!assume(branch, binding.assumed, true))
      return;
    record(branch, BindingOutcome::Happens);
    branch.emitted.push_back(key);
    meet(std::move(branch), identity);
  }

  /// Finds the object's automaton, or tries each state that it may have.
  void meet(Branch branch, TermId identity) {
    if (const auto index =
            findObject(branch.state, binding.protocol, identity)) {
      happen(std::move(branch), *index);
      return;
    }
    const auto guesses = firstStates(branch.state, binding.protocol, identity);
    // With only some of its states tried, a constraint would drop real runs.
    if (!isOfProperty &&
        guesses.front().acceptor->power() != Acceptor::Power::Finite) {
      out.push_back(std::move(branch));
      return;
    }
    for (Object guess : guesses) {
      while (isOfProperty &&
             llvm::any_of(branch.state.tuple.objects, [&](const Object &other) {
               return other.protocol == guess.protocol &&
                      other.sibling == guess.sibling;
             }))
        ++guess.sibling;
      Branch guessed = branch;
      guessed.state.tuple.objects.push_back(guess);
      happen(std::move(guessed), branch.state.tuple.objects.size());
    }
  }

  void happen(Branch branch, size_t index) {
    State &state = branch.state;
    Object &object = state.tuple.objects[index];
    object.isUnwritten = false;
    state.move.choices.outcomes.back().sibling = object.sibling;
    if (binding.effect == Binding::Takes) {
      object.taken = true;
      out.push_back(std::move(branch));
      return;
    }
    if (isOfProperty)
      state.run->power = std::max(state.run->power, object.acceptor->power());
    TermId count = binding.times ? state.evaluate(binding.times, &branch.values)
                                 : terms.constant(1, ScalarType::integer());
    if (!count)
      count = state.fresh(Term::Symbol, analysis.program[binding.times].type);
    if (isSummarised(state, object))
      happenSummarised(branch, index, count);
    else
      happenExactly(branch, index, count);
  }

  void happenSummarised(const Branch &branch, size_t index, TermId count) {
    for (State &after :
         advanceSummarised(branch.state, index, binding.event, count)) {
      BindingOutcome &outcome = after.move.choices.outcomes.back();
      if (binding.times)
        std::tie(outcome.times, outcome.orMore) = std::pair(0, true);
      out.push_back(branch);
      out.back().state = std::move(after);
    }
  }

  /// Tries each value of `count` in turn.
  void happenExactly(Branch &branch, size_t index, TermId count) {
    State &state = branch.state;
    const int64_t limit =
        terms.constantValue(count) ? MaxTimes : MaxUnknownTimes;
    for (int64_t times = 0;; ++times) {
      BindingOutcome &outcome = state.move.choices.outcomes.back();
      outcome.times = times;
      outcome.orMore = false;
      const TermId goesOn = terms.binary(
          Op::Less, terms.constant(times, terms[count].type), count);
      if (!state.tuple.facts.allows(terms, goesOn, true)) {
        out.push_back(std::move(branch));
        return;
      }
      if (state.tuple.facts.allows(terms, goesOn, false))
        if (Branch ended = branch; ended.state.assume(goesOn, false))
          out.push_back(std::move(ended));
      outcome.times = times + 1;
      outcome.orMore = true;
      if (!state.assume(goesOn, true))
        return;
      if (times == limit) {
        state.giveUp("it is not known how often an event happens");
        return;
      }
      if (!advance(state, state.tuple.objects[index], binding.event))
        return;
    }
  }

  Analysis &analysis;
  Terms &terms;
  const Call &call;
  const Binding &binding;
  bool isOfProperty;
  std::vector<Branch> &out;
};

} // namespace

/// Makes the call's new objects, and follows the one that `followed` makes.
static Branch createObjects(Branch branch, const Call &call,
                            llvm::ArrayRef<const Binding *> makers,
                            const Binding *followed) {
  State &state = branch.state;
  Analysis &analysis = state.analysis();
  for (const Binding *maker : makers) {
    const bool isOfProperty = maker->protocol == analysis.propertyId;
    const Term::Kind kind = maker == followed ? Term::Handle
                            : isOfProperty    ? Term::Foreign
                                              : Term::Symbol;
    if (maker->place == Binding::Returned) {
      branch.values.result =
          state.fresh(kind, analysis.terms[branch.values.result].type);
      continue;
    }
    analysis.program.walk(maker->object, [&](const Expr &expr) {
      if (expr.op == Op::Argument)
        state.demand(call.arguments[expr.value].value);
    });
    const TermId address = state.evaluate(maker->object, &branch.values);
    const TermId object = state.fresh(kind, maker->outputType);
    branch.outputs.emplace_back(maker->object, object);
    state.store(
        {address, object, analysis.program.pointeeCell(maker->outputType)},
        /*isNewObject=*/true);
  }
  return branch;
}

/// One binding for each new object, the property's own where it has one.
static llvm::SmallVector<const Binding *, 2>
makersAmong(llvm::ArrayRef<const Binding *> bindings, ProtocolId property) {
  llvm::SmallVector<const Binding *, 2> makers;
  for (const Binding *binding : bindings) {
    if (binding->place != Binding::Returned &&
        binding->place != Binding::Written)
      continue;
    auto *same = llvm::find_if(makers, [&](const Binding *maker) {
      return maker->place == binding->place && maker->object == binding->object;
    });
    if (same == makers.end())
      makers.push_back(binding);
    else if (binding->protocol == property)
      *same = binding;
  }
  return makers;
}

/// The argument that the binding takes the result to be, as that of `freopen`.
static std::optional<size_t> argumentReturned(const Program &program,
                                              const Binding &binding) {
  if (!binding.assumed || program[binding.assumed].op != Op::Equal)
    return std::nullopt;
  const Expr &left = program[program[binding.assumed].left];
  const Expr &right = program[program[binding.assumed].right];
  const Expr &other = left.op == Op::Result ? right : left;
  if ((left.op != Op::Result && right.op != Op::Result) ||
      other.op != Op::Argument || !other.type.isPointer)
    return std::nullopt;
  return other.value;
}

/// One branch in which the result is that argument, and one in which it is null
/// if the code can tell.
static std::vector<Branch> returnArgument(Branch branch, const Call &call,
                                          size_t index) {
  Terms &terms = branch.state.analysis().terms;
  branch.state.demand(call.arguments[index].value);
  const TermId argument = branch.values.arguments[index];
  std::vector<Branch> branches{branch};
  branches.front().values.result =
      argument ? argument
               : branches.front().state.fresh(Term::Foreign,
                                              terms[branch.values.result].type);
  if (!isResultTested(branch.state, call))
    return branches;
  branch.values.result = terms.constant(0, ScalarType::pointer());
  branches.push_back(std::move(branch));
  return branches;
}

std::vector<Calling> emitEvents(Calling before, const Call &call,
                                llvm::ArrayRef<const Binding *> bindings) {
  Analysis &analysis = before.state.analysis();
  const auto makers = makersAmong(bindings, analysis.propertyId);
  const bool mayFollowNew =
      !before.state.run->subject && !before.state.created();
  const Branch first{std::move(before)};
  std::vector<Branch> branches;
  for (const Binding *maker : makers)
    if (mayFollowNew && maker->protocol == analysis.propertyId)
      branches.push_back(createObjects(first, call, makers, maker));
  branches.push_back(createObjects(first, call, makers, nullptr));
  for (const Binding *binding : bindings)
    if (const auto index = argumentReturned(analysis.program, *binding);
        index && makers.empty()) {
      branches = returnArgument(first, call, *index);
      break;
    }

  for (const Binding *binding : bindings) {
    std::vector<Branch> next;
    for (Branch &branch : branches)
      Emitter(analysis, call, *binding, next).emit(std::move(branch));
    branches = std::move(next);
  }
  return {std::make_move_iterator(branches.begin()),
          std::make_move_iterator(branches.end())};
}

} // namespace pathverify
