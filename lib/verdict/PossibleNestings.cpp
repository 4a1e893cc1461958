#include "verdict/PossibleNestings.h"

#include "rules/Locks.h"
#include "transfer/Events.h"
#include "transfer/Nestings.h"

#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

/// A count that has got this far stands for any, and so never falls again.
constexpr int Many = 2;
/// Deeper calls are not walked, which keeps the stack small.
constexpr unsigned MaxWalkedDepth = 48;

static void addToCount(std::map<CellId, int> &held, CellId lock, int change) {
  int &now = held[lock];
  now = now == Many ? Many : std::clamp(now + change, -1, Many);
}

/// False if `into` allows for as much already.
static bool allowFor(std::optional<std::map<CellId, int>> &into,
                     std::map<CellId, int> more) {
  if (into) {
    for (const auto &[lock, number] : *into)
      more[lock] = std::max(more[lock], number);
    for (auto &[lock, number] : more)
      if (!into->contains(lock))
        number = std::max(number, 0);
  }
  std::erase_if(more, [](const auto &each) { return each.second == 0; });
  return std::exchange(into, more) != more;
}

static llvm::SmallVector<FunctionId> possibleTargets(Program &program,
                                                     const Call &call) {
  llvm::SmallVector<FunctionId> targets{call.callee};
  llvm::append_range(targets, call.candidates);
  if (call.callee && program[call.callee].runsTaskOnce()) {
    llvm::append_range(targets, call.callbacks);
    targets.push_back(program[call.callee].invocation);
  }
  return targets;
}

PossibleNestings::PossibleNestings(Analysis &analysis,
                                   llvm::ArrayRef<Root> roots)
    : analysis(analysis), program(analysis.program) {
  bool nestsPointer = false;
  for (const Root &root : roots)
    for (const auto &[held, taken] : behaviourOf(root.function).nestings) {
      takenInside[held].insert(taken);
      nestsPointer |= !held || !taken;
    }
  if (nestsPointer)
    for (const CellId lock : pointedTo) {
      takenInside[lock].insert(CellId());
      takenInside[CellId()].insert(lock);
    }
}

bool PossibleNestings::mayBeOnCycle(FunctionId root) {
  return llvm::any_of(behaviourOf(root).nestings, [&](const auto &nesting) {
    return leadsTo(nesting.second, nesting.first);
  });
}

bool PossibleNestings::leadsTo(CellId from, CellId to) const {
  std::set reached{from};
  for (std::vector pending{from}; !pending.empty() && !reached.contains(to);) {
    const auto inside = takenInside.find(pending.back());
    pending.pop_back();
    if (inside != takenInside.end())
      llvm::copy_if(inside->second, std::back_inserter(pending),
                    [&](CellId next) { return reached.insert(next).second; });
  }
  return reached.contains(to);
}

const PossibleNestings::Behaviour &
PossibleNestings::behaviourOf(FunctionId function) {
  if (const auto known = behaviours.find(function); known != behaviours.end())
    return known->second;
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  Behaviour found;
  if (analysis.calls.isSearched(function))
    found = depth < MaxWalkedDepth && analysis.calls.cycleOf(function).empty()
                ? walk(function)
                : inAnyOrder(function);
  return behaviours[function] = std::move(found);
}

PossibleNestings::Behaviour PossibleNestings::inAnyOrder(FunctionId function) {
  std::vector<FunctionId> all = analysis.calls.calleesWithEvents(function);
  all.push_back(function);
  Behaviour own;
  for (const FunctionId each : all)
    for (const Node &node : program.body(each).nodes)
      if (const auto *call = node.as<Call>())
        for (const FunctionId target : possibleTargets(program, *call)) {
          Held held;
          addEvents(*call, target, held, own);
        }
  for (const CellId first : own.taken) {
    own.atExit[first] = Many;
    for (const CellId second : own.taken)
      own.nestings.emplace(first, second);
  }
  return own;
}

PossibleNestings::Behaviour PossibleNestings::walk(FunctionId function) {
  const Body &body = program.body(function);
  std::vector<std::optional<Held>> before(body.nodes.size());
  std::optional<Held> atExit;
  Behaviour own;
  before[Body::entry().index].emplace();
  for (std::vector pending{Body::entry()}; !pending.empty();) {
    const Node &node = body[pending.back()];
    std::optional<Held> after = before[pending.back().index];
    pending.pop_back();
    if (const auto *call = node.as<Call>();
        call && (analysis.isEventful(*call) || !call->callbacks.empty())) {
      const Held held = *std::exchange(after, std::nullopt);
      for (const FunctionId target : possibleTargets(program, *call))
        allowFor(after, afterCall(*call, target, held, own));
      // A callee that ends abruptly may have released nothing.
      for (const NodeId abrupt : {call->onThrow, call->onJump})
        if (abrupt && allowFor(before[abrupt.index], held))
          pending.push_back(abrupt);
    }
    if (node.as<Exit>())
      allowFor(atExit, *after);
    for (const NodeId next : node.allSuccessors())
      if (allowFor(before[next.index], *after))
        pending.push_back(next);
  }
  own.atExit = atExit.value_or(Held());
  return own;
}

static void addNestings(const std::map<CellId, int> &held, CellId taken,
                        std::set<std::pair<CellId, CellId>> &nestings) {
  for (const auto &[lock, number] : held)
    if (number > 0)
      nestings.emplace(lock, taken);
}

PossibleNestings::Held PossibleNestings::afterCall(const Call &call,
                                                   FunctionId target, Held held,
                                                   Behaviour &own) {
  if (target && analysis.calls.reach(target).hasEvents()) {
    const Behaviour &callee = behaviourOf(target);
    own.taken.insert(callee.taken.begin(), callee.taken.end());
    own.nestings.insert(callee.nestings.begin(), callee.nestings.end());
    for (const CellId taken : callee.taken)
      addNestings(held, taken, own.nestings);
    for (const auto &[lock, change] : callee.atExit)
      addToCount(held, lock, change == Many ? Many + 1 : change);
  }
  addEvents(call, target, held, own);
  return held;
}

void PossibleNestings::addEvents(const Call &call, FunctionId target,
                                 Held &held, Behaviour &own) {
  const auto classOf = [&](const Argument &argument) {
    return isStorage(program, argument.declared) ? argument.declared.inner
                                                 : CellId();
  };
  for (const Argument &argument : call.arguments)
    if (classOf(argument) &&
        (program[argument.declared.outer].kind == Cell::Global ||
         (target && analysis.calls.isSearched(target))))
      pointedTo.insert(classOf(argument));
  for (const Binding *binding : bindingsAt(analysis, call, target)) {
    if (binding->protocol != analysis.propertyId ||
        binding->effect != Binding::Emits || !binding->object)
      continue;
    const Expr &object = program[program.unwrapped(binding->object)];
    const CellId lock = object.op == Op::Argument
                            ? classOf(call.arguments[object.value])
                            : CellId();
    const LockEvent kind = analysis.property.lockEvents[binding->event.index];
    if (takesLock(kind)) {
      own.taken.insert(lock);
      addNestings(held, lock, own.nestings);
      addToCount(held, lock, 1);
    } else if (kind == LockEvent::Unlock && !binding->condition) {
      addToCount(held, lock, -1);
    } else if (kind == LockEvent::None) {
      held[lock] = std::max(held[lock], 1);
    }
  }
}

} // namespace pathverify
