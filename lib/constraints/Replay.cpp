#include "constraints/Replay.h"

#include "constraints/LoopJumps.h"
#include "constraints/ReplayMemory.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

class Replay {
public:
  Replay(const Root &root, unsigned number, Program &program, CallGraph &calls,
         Terms &terms)
      : program(program), calls(calls), terms(terms),
        state(program, calls, terms, found.dependencies, number,
              root.kind == Root::Main) {
    state.pushFrame(root.function);
    for (const auto [index, cell] :
         llvm::enumerate(program.body(root.function).parameters))
      state.write(cell, {terms.leaf(Term::Input, static_cast<int64_t>(index),
                                    program[cell].type)});
  }

  PathCondition run(const Path &path) {
    const std::vector<LoopJump> jumps = findLoopJumps(path, program);
    llvm::DenseMap<size_t, Memory> samples;
    for (const auto [index, step] : llvm::enumerate(path)) {
      for (const LoopJump &jump : jumps)
        if (jump.lastTurn == index)
          jumpAhead(samples[jump.sampledTurn]);
      for (const LoopJump &jump : jumps)
        if (jump.sampledTurn == index)
          samples[index] = state.memory;
      hasMetObject |= static_cast<bool>(step.configuration);
      if (!step.choices.outcomes.empty())
        markGuard();
      execute(step);
    }
    markGuard();
    for (const TermId pointer : state.dereferenced)
      require({terms.isZero(pointer)}, false);
    for (const Traced &other : otherObjects)
      if (followed)
        require({terms.binary(Op::Equal, followed, other.value), other.sources},
                false);
    requireOwnStory();
    requireDistinctBlocks();
    return std::move(found);
  }

private:
  /// Propagation may have lost the way to the followed object, and taken it for
  /// another. Then the path is not what it seems.
  void requireOwnStory() {
    for (const auto &[binding, other] : ignoredObjects)
      if (followed && (binding->place == Binding::Passed
                           ? other.value == followed
                           : areTestedTogether(followed, other.value)))
        require({terms.binary(Op::Equal, followed, other.value), other.sources},
                false);
  }

  /// Two allocations or new objects are equal only if both fail.
  void requireDistinctBlocks() {
    for (const TermId test : found.terms()) {
      llvm::SmallVector<TermId, 2> compared;
      llvm::copy_if(terms.leaves(test), std::back_inserter(compared),
                    [&](TermId leaf) { return blocks.contains(leaf); });
      if (compared.size() != 2 ||
          terms[compared[0]].type != terms[compared[1]].type)
        continue;
      const TermId fails = terms[compared[0]].type.isPointer
                               ? terms.isZero(compared[0])
                               : terms.hasSign(compared[0], -1);
      require({terms.binary(Op::And,
                            terms.binary(Op::Equal, compared[0], compared[1]),
                            terms.negate(fails))},
              false);
    }
  }

  bool areTestedTogether(TermId first, TermId second) const {
    return llvm::any_of(found.tests, [&](const Test &test) {
      return llvm::is_contained(terms.leaves(test.term), first) &&
             llvm::is_contained(terms.leaves(test.term), second);
    });
  }

  /// Notes the objects of the call's events that the path passes by.
  void noteIgnoredObjects(const Call &call, const Choices &choices,
                          llvm::ArrayRef<Traced> arguments,
                          const Traced &result) {
    const FunctionId named = call.namedAs ? call.namedAs : choices.callee;
    if (!named || !choices.outcomes.empty())
      return;
    for (const Binding &binding : program[named].bindings) {
      if (binding.protocol != calls.propertyId() ||
          binding.effect != Binding::Emits ||
          !appliesTo(program, binding, call))
        continue;
      if (binding.place == Binding::Returned) {
        ignoredObjects.emplace_back(&binding, result);
        blocks.insert(result.value);
      } else if (binding.place == Binding::Passed && !binding.condition) {
        ignoredObjects.emplace_back(
            &binding, traceAtCall(binding.object, arguments, result.value));
      }
    }
  }

  /// Evaluates a part of a binding.
  Traced traceAtCall(ExprId root, llvm::ArrayRef<Traced> arguments,
                     TermId result) {
    CallValues values{.result = result};
    for (const Traced &argument : arguments)
      values.arguments.push_back(argument.value);
    Traced traced = state.trace(root, &values);
    program.walk(root, [&](const Expr &expr) {
      if (expr.op == Op::Argument)
        llvm::append_range(traced.sources, arguments[expr.value].sources);
    });
    return traced;
  }

  void require(const Traced &condition, bool holds, ExprId branch = {},
               bool isDecisive = true) {
    const TermId term = holds ? condition.value : terms.negate(condition.value);
    // A branch that holds by itself still shows what the path rests on.
    if (term != terms.truth(true) || (branch && isDecisive))
      found.tests.push_back({term, branch, condition.sources, isDecisive,
                             program[state.function()].inSystemHeader &&
                                 calls.leadsToEvents(state.function()),
                             hasMetObject});
  }

  void markGuard() {
    const auto guard =
        llvm::find_if(llvm::reverse(found.tests), [](const Test &test) {
          return test.condition && test.isDecisive;
        });
    if (guard != found.tests.rend())
      guard->guardsEvent = true;
  }

  /// Repeats, any number of times, each constant step taken since `before`.
  void jumpAhead(const Memory &before) {
    const TermId turns = state.fresh(Term::Symbol, {.bits = 31});
    for (Slot slot : state.memory.all().vec()) {
      const Slot *earlier = before.find(slot.address);
      const ScalarType type = terms[slot.value].type;
      if (!earlier || terms[earlier->value].type != type || type.bits == 1)
        continue;
      const TermId stride =
          terms.binary(Op::Subtract, slot.value, earlier->value);
      if (terms.constantValue(stride).value_or(0) == 0)
        continue;
      const ScalarType step = type.isPointer ? ScalarType::offset() : type;
      const TermId distance =
          terms.binary(Op::Multiply, terms.convert(turns, step),
                       terms.convert(stride, step));
      const TermId reached = terms.binary(Op::Add, slot.value, distance);
      // The loop's tests are only known to hold until its counter wraps.
      const int64_t rise =
          ScalarType{type.bits, true}.wrap(terms[stride].value);
      const bool rises = rise > 0;
      if (type.bits < terms[turns].type.bits) {
        const TermId most = terms.constant(
            ((1 << type.bits) - 1) / std::abs(rise), terms[turns].type);
        require({terms.binary(Op::Less, most, turns)}, false);
      }
      require({rises ? terms.binary(Op::Less, reached, slot.value)
                     : terms.binary(Op::Less, slot.value, reached)},
              false);
      slot.value = reached;
      state.memory.put(slot);
    }
  }

  void execute(const Step &step) {
    const Body &body = program.body(step.function);
    const Node &node = body[step.node];
    if (const auto *assign = node.as<Assign>()) {
      bool isRecomputed = false;
      program.walk(assign->value, [&](const Expr &expr) {
        isRecomputed |= expr.op == Op::Load && expr.cell() == assign->cell;
      });
      const Traced value = state.trace(assign->value);
      state.write(state.trace(assign->address), value, assign->cell,
                  isRecomputed);
    } else if (const auto *assume = node.as<Assume>()) {
      require(state.trace(assume->condition), assume->holds, assume->condition,
              step.isDecisive);
    } else if (const auto *write = node.as<Overwrite>()) {
      state.overwrite(state.trace(write->address).value, write->bytes,
                      write->source && !write->isPartial
                          ? state.trace(write->source).value
                          : TermId(),
                      write->zeros);
    } else if (const auto *end = node.as<EndScope>()) {
      state.endScope(end->variable);
    } else if (const auto *call = node.as<Call>()) {
      if (step.kind == Step::Resumes)
        resume(*call, step.choices);
      else
        makeCall(*call, step);
    } else if (step.choices.resultSign) {
      const Traced result = state.read(body.result);
      found.returnsObject = followed && terms.address(followed).base ==
                                            terms.address(result.value).base;
      require({terms.hasSign(result.value, *step.choices.resultSign),
               result.sources},
              true);
    }
  }

  void resume(const Call &call, const Choices &choices) {
    const CellId returned = program.body(choices.callee).result;
    const Traced result = returned ? state.read(returned) : Traced();
    state.popFrame();
    if (call.result && result.value)
      state.write(call.result, result);
  }

  void requireTarget(const Call &call, const Choices &choices) {
    if (call.pointer && choices.callee) {
      const Traced pointer = state.trace(call.pointer);
      const TermId target = terms.leaf(Term::Function, choices.callee.index,
                                       ScalarType::pointer());
      require({terms.binary(Op::Equal, pointer.value, target), pointer.sources},
              true);
    }
  }

  void makeCall(const Call &call, const Step &step) {
    const Choices &choices = step.choices;
    requireTarget(call, choices);
    std::vector<Traced> arguments;
    arguments.reserve(call.arguments.size());
    for (const Argument &argument : call.arguments)
      arguments.push_back(state.trace(argument.value));
    if (choices.receiverOffset != 0)
      arguments[call.receiver].value =
          terms.advance(arguments[call.receiver].value, choices.receiverOffset);

    if (step.kind == Step::Enters) {
      state.pushFrame(choices.callee);
      for (const auto [cell, value] :
           llvm::zip(program.body(choices.callee).parameters, arguments))
        state.write(cell, value);
      return;
    }
    Traced result = passOver(call, choices.callee, arguments);
    if (llvm::any_of(choices.outcomes, [](const BindingOutcome &outcome) {
          return outcome.kind == BindingOutcome::Happens &&
                 outcome.binding->place == Binding::Returned;
        }))
      result.value = state.fresh(Term::Handle, terms[result.value].type);
    for (const BindingOutcome &outcome : choices.outcomes)
      requireOutcome(outcome, arguments, result);
    noteIgnoredObjects(call, choices, arguments, result);
    if (call.result)
      state.write(call.result, result);
  }

  bool mayWrite(FunctionId callee) {
    if (!callee || !calls.isSearched(callee))
      return true;
    const Writes &writes = calls.writes(callee);
    return writes.anything || writes.anyButFields || !writes.cells.empty();
  }

  Traced passOver(const Call &call, FunctionId id,
                  llvm::ArrayRef<Traced> arguments) {
    if (call.isMacro && call.result)
      return state.read(call.result);
    const Function *callee = id ? &program[id] : nullptr;
    for (const auto [argument, traced] : llvm::zip(call.arguments, arguments)) {
      state.show(traced.value, argument.writable ? id : FunctionId());
      if (argument.writable)
        state.touch(traced.value);
      if (!call.isMacro && isOutput(callee, argument) && mayWrite(id))
        state.overwrite(argument, traced.value);
    }
    ScalarType type = call.result ? program[call.result].type
                      : callee    ? callee->resultType
                                  : ScalarType();
    if (type.bits == 0)
      type = ScalarType::integer();
    if (!callee)
      return {state.fresh(Term::Symbol, type)};

    state.passOver(id);
    Traced result{state.fresh(Term::Symbol, type),
                  {state.link({.skipped = id})}};
    if (callee->role == Role::Allocates ||
        callee->role == Role::AllocatesZeroed)
      blocks.insert(result.value);
    if (callee->role == Role::AllocatesZeroed && type.isPointer)
      state.overwrite(result.value, 0, {}, true);
    if ((callee->isPure || callee->isObserver) && callee->bindings.empty()) {
      // Negative numbers keep these apart from the model's own operations.
      TermId answer = terms.constant(id.index, type);
      for (const Traced &argument : arguments) {
        answer = terms.opaque(
            callee->role == Role::Pure ? -1 : -1 - state.epoch(argument.value),
            answer, argument.value, type);
        llvm::append_range(result.sources, argument.sources);
      }
      if (!arguments.empty())
        result.value = answer;
    }
    return result;
  }

  void requireOutcome(const BindingOutcome &outcome,
                      llvm::ArrayRef<Traced> arguments, const Traced &result) {
    const Binding &binding = *outcome.binding;
    TermId made = result.value;
    const auto trace = [&](ExprId root) {
      return traceAtCall(root, arguments, made);
    };
    const auto requireIfAny = [&](ExprId condition, bool holds) {
      if (condition)
        require(trace(condition), holds);
    };

    if (outcome.kind == BindingOutcome::OnOtherObject) {
      otherObjects.push_back(trace(binding.object));
      return;
    }
    requireIfAny(binding.condition, outcome.kind != BindingOutcome::Refused);
    if (outcome.kind != BindingOutcome::Refused)
      requireIfAny(binding.assumed, outcome.kind == BindingOutcome::Happens);
    if (outcome.kind != BindingOutcome::Happens)
      return;
    if (binding.times) {
      Traced count = trace(binding.times);
      const TermId times =
          terms.constant(outcome.times, terms[count.value].type);
      if (outcome.times > 0)
        require({terms.binary(Op::Less, count.value, times), count.sources},
                false);
      if (!outcome.orMore)
        require({terms.binary(Op::Less, times, count.value), count.sources},
                false);
    }
    if (binding.place == Binding::Passed) {
      followed = trace(binding.object).value;
      if (terms.address(followed).base != followed)
        state.dereferenced.insert(terms.address(followed).base);
    } else if (binding.place == Binding::Written) {
      const Traced address = trace(binding.object);
      made = state.fresh(Term::Symbol, binding.outputType);
      state.write(address, {made}, program.pointeeCell(binding.outputType));
    } else if (binding.place == Binding::Returned &&
               binding.protocol == calls.propertyId()) {
      followed = made;
    }
    requireIfAny(binding.ignored, false);
  }

  Program &program;
  CallGraph &calls;
  Terms &terms;
  PathCondition found;
  ReplayMemory state;
  bool hasMetObject = false;
  TermId followed;
  llvm::SmallDenseSet<TermId> blocks;
  std::vector<Traced> otherObjects;
  std::vector<std::pair<const Binding *, Traced>> ignoredObjects;
};

} // namespace

PathCondition replay(const Path &path, const Root &root, unsigned number,
                     Program &program, CallGraph &calls, Terms &terms) {
  return Replay(root, number, program, calls, terms).run(path);
}

} // namespace pathverify
