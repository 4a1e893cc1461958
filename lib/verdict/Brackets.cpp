#include "verdict/Brackets.h"

#include "graph/Liveness.h"
#include "graph/ResultUse.h"
#include "transfer/Events.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

/// With more, the paths most likely depend on values.
constexpr size_t MaxStatesAtBracket = 8;
/// Of calls, and of the events that one call repeats.
constexpr unsigned MaxBracketDepth = 48;

template <class Set, class Item> static bool addNew(Set &set, Item item) {
  if (llvm::is_contained(set, item))
    return false;
  set.push_back(std::move(item));
  return true;
}

/// None unless it is a small constant.
static std::optional<int64_t> timesOf(const Program &program, const Call &call,
                                      const Binding &binding) {
  if (!binding.times)
    return 1;
  const Expr *times = &program[program.unwrapped(binding.times)];
  if (times->op == Op::Argument)
    times = &program[program.unwrapped(call.arguments[times->value].value)];
  return times->op == Op::Constant && times->value <= MaxBracketDepth
             ? std::optional(times->value)
             : std::nullopt;
}

bool Brackets::pairUp(FunctionId root) {
  const Reach &reach = analysis.calls.reach(root);
  if (reach.throws || reach.jumps || reach.takesObjects || reach.makesObjects)
    return false;
  const auto isFinished = [&](const Open &open) {
    return !analysis.property.neutral &&
           acceptor.acceptance(open.state) == Acceptance::Accepts;
  };
  const std::optional<States> exits = exitsOf(root, {});
  return exits && llvm::all_of(*exits, [&](const State &exit) {
           return llvm::all_of(exit, isFinished);
         });
}

// A recursive call is taken to change nothing, which has to prove true.
std::optional<Brackets::States> Brackets::exitsOf(FunctionId function,
                                                  const State &entry) {
  if (depth == MaxBracketDepth)
    return std::nullopt;
  const States unchanged{entry};
  const auto [found, isNew] = known.try_emplace({function, entry});
  Outcome &outcome = found->second;
  if (!isNew) {
    outcome.isAssumed |= outcome.isUnderWay;
    return outcome.isUnderWay ? unchanged : outcome.exits;
  }
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  const size_t first = begun.size();
  begun.push_back(&outcome);
  outcome.isUnderWay = true;
  outcome.exits = walk(function, entry);
  outcome.isUnderWay = false;
  if (outcome.isAssumed && outcome.exits != unchanged)
    for (Outcome *dependent : llvm::drop_begin(begun, first))
      dependent->exits.reset();
  return outcome.exits;
}

bool Brackets::respells(const State &state,
                        llvm::function_ref<bool(CellId)> isWritten) const {
  bool found = false;
  for (const Open &open : state)
    program.walk(open.spelling, [&](const Expr &expr) {
      found = found || (expr.op == Op::Load && isWritten(expr.cell()));
    });
  return found;
}

std::optional<Brackets::States> Brackets::walk(FunctionId function,
                                               const State &entry) {
  const Body &body = program.body(function);
  std::vector<States> seen(body.nodes.size());
  std::vector<std::pair<NodeId, State>> pending{{Body::entry(), entry}};
  States exits;
  while (!pending.empty()) {
    const auto [id, state] = std::move(pending.back());
    pending.pop_back();
    if (!addNew(seen[id.index], state))
      continue;
    const Node &node = body[id];
    const CellId written = cellWrittenBy(node);
    if (seen[id.index].size() > MaxStatesAtBracket || node.as<Catch>() ||
        respells(state, [&](CellId read) {
          return written ? mayShareStorage(program, written, read)
                         : node.as<Overwrite>() && program[read].inMemory;
        }))
      return std::nullopt;
    States after;
    if (node.as<Exit>()) {
      if (llvm::any_of(
              state, [&](const Open &open) { return open.scope == function; }))
        return std::nullopt;
      addNew(exits, state);
    } else if (!node.as<Call>()) {
      after.push_back(state);
    } else if (!addAfterCall(function, id, state, after)) {
      return std::nullopt;
    }
    for (const State &next : after)
      for (const NodeId successor : node.successors)
        pending.emplace_back(successor, next);
  }
  return exits;
}

bool Brackets::addAfterCall(FunctionId caller, NodeId node, const State &state,
                            States &out) {
  const Call &call = *program.body(caller)[node].as<Call>();
  const auto addAfter = [&](FunctionId target) {
    return addAfterTarget(caller, node, target, state, out);
  };
  // No warning rests on what unseen code does with a callback.
  const bool runsCallbacks =
      call.callee && (analysis.calls.isSearched(call.callee) ||
                      program[call.callee].runsTaskOnce());
  const auto changesNothing = [&](FunctionId callback) {
    return !analysis.isEventful(callback) ||
           (analysis.calls.isSearched(callback) &&
            exitsOf(callback, state) == States{state});
  };
  const bool mayTakeAnother =
      !mayNest && !state.empty() &&
      llvm::any_of(call.callbacks, [&](FunctionId callback) {
        return !callback || analysis.isEventful(callback);
      });
  return !mayTakeAnother && !(call.isForRoots && analysis.isEventful(call)) &&
         !call.hasHandler && !call.onJump &&
         !(call.callee && program[call.callee].invocation) &&
         (!runsCallbacks || llvm::all_of(call.callbacks, changesNothing)) &&
         addAfter(call.callee) && llvm::all_of(call.candidates, addAfter);
}

bool Brackets::addAfterTarget(FunctionId caller, NodeId node, FunctionId target,
                              const State &state, States &out) {
  const Body &body = program.body(caller);
  const Call &call = *body[node].as<Call>();
  CallGraph &calls = analysis.calls;
  States now{state};
  if (target) {
    const Role role = program[target].role;
    if ((!state.empty() && role == Role::Suspends) ||
        respells(state, [&](CellId read) {
          return role == Role::Frees ||
                 calls.writes(target).mayChange(program, read);
        }))
      return false;
    if (calls.isSearched(target) && analysis.isEventful(target)) {
      std::optional<States> exits = exitsOf(target, state);
      if (!exits)
        return false;
      now = std::move(*exits);
    }
  }
  llvm::SmallVector<EventId, 2> earlier;
  for (const Binding *binding : bindingsAt(analysis, call, target)) {
    if (binding->protocol != analysis.propertyId ||
        binding->effect == Binding::Borrows)
      continue;
    const bool mayNotHappen =
        !addNew(earlier, binding->event) || binding->condition ||
        binding->ignored ||
        (binding->assumed &&
         useOfResult(program, body, node) != ResultUse::Untested);
    for (const State &before :
         std::exchange(now, mayNotHappen ? now : States()))
      if (!addAfterEvent(caller, call, *binding, before, now))
        return false;
  }
  for (State &after : now)
    addNew(out, std::move(after));
  return true;
}

bool Brackets::addAfterEvent(FunctionId caller, const Call &call,
                             const Binding &binding, State state, States &out) {
  const std::optional<int64_t> times = timesOf(program, call, binding);
  if (binding.effect != Binding::Emits || !times)
    return false;
  Open object{.state = acceptor.start()};
  if (binding.place != Binding::NoObject) {
    const Expr &passed = program[program.unwrapped(binding.object)];
    if (binding.place != Binding::Passed || passed.op != Op::Argument)
      return false;
    const Argument &argument = call.arguments[passed.value];
    object.spelling = program.unwrapped(argument.value);
    object.inner = argument.declared.inner;
    object.outer = argument.declared.outer;
    bool isKnown = true;
    program.walk(object.spelling, [&](const Expr &expr) {
      isKnown &= expr.op != Op::Unknown;
      if (expr.op == Op::Load || (expr.op == Op::VariableAddress &&
                                  program[expr.cell()].kind == Cell::Local))
        object.scope = caller;
    });
    if (!isKnown)
      return false;
  }
  const auto same = llvm::find_if(state, [&](const Open &open) {
    return open.spelling == object.spelling && open.scope == object.scope;
  });
  if (same != state.end()) {
    object.state = same->state;
    state.erase(same);
  }
  if (llvm::any_of(state, [&](const Open &open) {
        return !mayNest || Declared{open.inner, open.outer}.mayBe(
                               {object.inner, object.outer});
      }))
    return false;
  for (int64_t turn = 0; turn < *times; ++turn) {
    const Transition move = acceptor.step(object.state, binding.event);
    if (move.kind != Transition::Moves)
      return false;
    object.state = move.next;
  }
  if (object.state != acceptor.start())
    state.insert(llvm::lower_bound(state, object), object);
  addNew(out, std::move(state));
  return true;
}

} // namespace pathverify
