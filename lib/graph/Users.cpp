#include "graph/Users.h"

#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Of helpers that pass a thread's routine on.
constexpr unsigned MaxStarterDepth = 4;

void Users::gather() {
  program.tell({Question::Others});
  ++questions;
  if (std::exchange(isGathered, true))
    return;
  llvm::SetVector<FunctionId> reached;
  for (const Root &root : program.roots)
    if (withUnusedRoots || !root.isUnused)
      reached.insert(root.function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const FunctionId function = reached[next];
    if (!calls.isSearched(function))
      continue;
    const bool hasEvents = calls.reach(function).hasEvents();
    const bool isUsers = !program[function].inSystemHeader;
    if (!isUsers && !hasEvents)
      continue;
    if (isUsers)
      functions.push_back(function);
    if (isUsers && hasEvents)
      eventful.push_back(function);
    const Outline &outline = program.outline(function);
    for (const FunctionId callee : outline.callees) {
      reached.insert(callee);
      callers[callee].push_back(function);
    }
    for (const FunctionId mention : outline.mentions)
      mentioners[mention].push_back(function);
  }
}

llvm::ArrayRef<FunctionId> Users::all() {
  gather();
  return functions;
}

llvm::ArrayRef<FunctionId> Users::withEvents() {
  gather();
  return eventful;
}

llvm::ArrayRef<FunctionId> Users::callersOf(FunctionId function) {
  gather();
  const auto found = callers.find(function);
  return found == callers.end() ? llvm::ArrayRef<FunctionId>()
                                : llvm::ArrayRef(found->second);
}

llvm::DenseSet<FunctionId> Users::leadingTo(FunctionId function) {
  llvm::SetVector<FunctionId> found;
  found.insert(function);
  for (size_t next = 0; next < found.size(); ++next)
    found.set_union(callersOf(found[next]));
  return {found.begin(), found.end()};
}

bool Users::startsThreadWith(const Call &call,
                             llvm::function_ref<bool(ExprId)> isTask,
                             unsigned depth) {
  if (!call.callee || depth > MaxStarterDepth ||
      !calls.reach(call.callee).startsThread)
    return false;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (!isTask(program.unwrapped(argument.value)))
      continue;
    if (!calls.isSearched(call.callee))
      return true;
    const Body &body = program.body(call.callee);
    const CellId parameter =
        index < body.parameters.size() ? body.parameters[index] : CellId();
    const auto isParameter = [&](ExprId value) {
      return program[value].op == Op::Load &&
             program[value].cell() == parameter;
    };
    if (llvm::any_of(body.nodes, [&](const Node &node) {
          const auto *inner = node.as<Call>();
          return inner && startsThreadWith(*inner, isParameter, depth + 1);
        }))
      return true;
  }
  return false;
}

bool Users::isThreadRoutine(FunctionId function) {
  gather();
  const auto isAddress = [&](ExprId value) {
    return program[value].op == Op::FunctionAddress &&
           program[value].function() == function;
  };
  const auto startsIt = [&](const Node &node) {
    const auto *call = node.as<Call>();
    return call && call->callee &&
           ((program[call->callee].role == Role::StartsThread &&
             call->callbacks == std::vector{function}) ||
            startsThreadWith(*call, isAddress, 0));
  };
  return llvm::any_of(mentioners.lookup(function), [&](FunctionId user) {
    return calls.reach(user).startsThread &&
           llvm::any_of(program.body(user).nodes, startsIt);
  });
}

bool Users::isCalledInSight(FunctionId function) {
  program.tell({withUnusedRoots ? Question::Others : Question::IsCalledInSight,
                function});
  ++questions;
  const auto [known, isNew] = inSight.try_emplace(function);
  if (isNew)
    known->second = findCallInSight(function);
  return known->second;
}

bool Users::findCallInSight(FunctionId function) {
  const auto callsIt = [&](const Node &node) {
    const auto *call = node.as<Call>();
    return call && call->callee == function && !call->dynamicType;
  };
  return llvm::any_of(callersOf(function),
                      [&](FunctionId caller) {
                        return !calls.areInOneCycle(caller, function) &&
                               llvm::any_of(program.body(caller).nodes,
                                            callsIt);
                      }) &&
         !isThreadRoutine(function);
}

std::vector<ExprId> Users::threadArguments(FunctionId function) {
  program.tell({withUnusedRoots ? Question::ThreadArguments : Question::Others,
                function});
  ++questions;
  const auto [known, isNew] = passedTo.try_emplace(function);
  if (isNew)
    known->second = findThreadArguments(function);
  return known->second;
}

std::vector<ExprId> Users::findThreadArguments(FunctionId function) {
  if (!isThreadRoutine(function))
    return {};
  std::vector<ExprId> passed;
  for (const FunctionId user : mentioners.lookup(function))
    for (const Node &node : program.body(user).nodes) {
      const auto *call = node.as<Call>();
      if (!call || !llvm::is_contained(call->callbacks, function))
        continue;
      const size_t known = passed.size();
      if (call->callee)
        for (const Binding &start : program[call->callee].operations)
          if (start.operation() == Sync::Start && start.argument)
            if (const Expr &named = program[program.unwrapped(start.argument)];
                named.op == Op::Argument)
              passed.push_back(call->arguments[named.value].value);
      if (passed.size() == known)
        return {};
    }
  return passed;
}

} // namespace pathverify
