#include "graph/Alphabet.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

void Alphabet::constrain(const VariableConstraints &constraints) {
  if (!variables.empty() || !constraints.empty())
    ++sharedVersion;
  variables = constraints;
  constrained = {};
  for (const CellId cell : variables.variables)
    constrained.insert(cell);
  constraintsInMemory = llvm::any_of(
      variables.variables, [&](CellId cell) { return program[cell].inMemory; });
}

void Alphabet::setThorough(bool value) {
  if (std::exchange(thorough, value) == value)
    return;
  std::swap(identities, idle.identities);
  std::swap(identityTypes, idle.identityTypes);
  std::swap(identitiesInMemory, idle.identitiesInMemory);
  std::swap(carriers, idle.carriers);
  std::swap(holders, idle.holders);
  std::swap(carriersInMemory, idle.carriersInMemory);
  ++sharedVersion;
}

bool Alphabet::sharesBytesWithIdentity(CellId id) const {
  const Cell &cell = program[id];
  if (cell.kind == Cell::Pointee)
    return identityTypes.contains(id);
  return cell.inMemory && cell.type.bits != 0 &&
         identities.contains(program.pointeeCell(cell.type));
}

void Alphabet::noteNew(CellId id) {
  const Cell &cell = program[id];
  if (cell.kind == Cell::Local && (!cell.inMemory || carriersInMemory)) {
    ++localVersions[cell.owner];
    ++localChanges;
  } else {
    ++sharedVersion;
  }
  carriersInMemory |= cell.inMemory;
}

bool Alphabet::addIdentity(CellId first) {
  if (identities.contains(first))
    return false;
  // What a local is computed from would be asked for next anyway.
  for (std::vector<CellId> pending{first}; !pending.empty();) {
    const CellId id = pending.back();
    pending.pop_back();
    if (!identities.insert(id))
      continue;
    noteNew(id);
    const Cell &cell = program[id];
    identitiesInMemory |= cell.inMemory;
    if (cell.inMemory && identityTypes.insert(program.pointeeCell(cell.type)))
      ++sharedVersion;
    if (cell.kind != Cell::Local || !cell.owner)
      continue;
    for (const Node &node : program.body(cell.owner).nodes)
      if (const auto *assign = node.as<Assign>(); assign && assign->cell == id)
        program.walk(assign->value, [&](const Expr &expr) {
          if (expr.op == Op::Load)
            pending.push_back(expr.cell());
        });
  }
  return true;
}

bool Alphabet::addIdentitiesOf(ExprId root) {
  bool isNews = false;
  program.walk(root, [&](const Expr &expr) {
    if (expr.op == Op::Load)
      isNews |= addIdentity(expr.cell());
  });
  return isNews;
}

void Alphabet::addIdentitiesPassedBy(const Body &body) {
  for (const Node &node : body.nodes) {
    const auto *call = node.as<Call>();
    // Only a callee that has been searched has identities.
    if (!call || !call->callee || !localVersions.contains(call->callee) ||
        !calls.reach(call->callee).hasEvents())
      continue;
    for (const auto [parameter, argument] :
         llvm::zip(program.body(call->callee).parameters, call->arguments))
      if (identities.contains(parameter))
        addIdentitiesOf(argument.value);
  }
}

void Alphabet::addEventResults(const Body &body, ProtocolId property) {
  const auto dependsOnResult = [&](const Binding &binding) {
    bool found = false;
    program.walk(binding.condition,
                 [&](const Expr &expr) { found |= expr.op == Op::Result; });
    return found && binding.protocol == property &&
           binding.place != Binding::Returned;
  };
  for (const Node &node : body.nodes) {
    const auto *call = node.as<Call>();
    if (call && call->callee && call->result &&
        llvm::any_of(program[call->callee].bindings, dependsOnResult))
      eventResults.insert(call->result);
    const auto *assign = node.as<Assign>();
    if (!assign || program[assign->cell].inMemory || eventResults.empty())
      continue;
    const Expr *value = &program[assign->value];
    while (value->op == Op::Convert)
      value = &program[value->left];
    if (value->op == Op::Load && eventResults.contains(value->cell()))
      eventResults.insert(assign->cell);
  }
}

void Alphabet::addCarrier(CellId cell) {
  if (carriers.insert(cell))
    noteNew(cell);
}

bool Alphabet::addHolder(CellId variable) {
  const bool isNews = holders.insert(variable);
  if (isNews)
    noteNew(variable);
  return isNews;
}

bool Alphabet::mattersAsTarget(FunctionId function) {
  const Reach &reach = calls.reach(function);
  return reach.hasEvents() || reach.otherBindings;
}

bool Alphabet::mayCarry(ExprId id) {
  if (!id)
    return false;
  const Expr &expr = program[id];
  switch (expr.op) {
  case Op::Load:
    // Another cell may name the same bytes, as a pointer to a field does.
    return carriers.contains(expr.cell()) || isIdentity(expr.cell()) ||
           (program[expr.cell()].inMemory && mayCarry(expr.left));
  case Op::VariableAddress:
    return isHolder(expr.cell());
  case Op::FunctionAddress:
    return mattersAsTarget(expr.function());
  case Op::Add:
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::Convert:
  case Op::WithTraits:
    return mayCarry(expr.left);
  default:
    return false;
  }
}

bool Alphabet::readsValue(ExprId root) {
  bool reads = false;
  program.walk(root, [&](const Expr &expr) {
    reads |= expr.op == Op::Load && mayHoldValue(expr.cell());
  });
  return reads;
}

bool Alphabet::namesCall(const Call &call) {
  if (!call.callee || call.dynamicType || call.onJump || tracksMemory() ||
      !call.callbacks.empty() || (call.result && mayHoldValue(call.result)) ||
      program[call.callee].role != Role::None ||
      variables.entered.contains(call.callee))
    return true;
  const Reach &reach = calls.reach(call.callee);
  if (reach.hasEvents() || reach.otherBindings || reach.startsThread ||
      reach.jumps || reach.throws || (call.onThrow && reach.throwsUnseen) ||
      (!hasObjects && calls.leadsToEvents(call.callee)))
    return true;
  return llvm::any_of(call.arguments, [&](const Argument &argument) {
    return mayCarry(argument.value) || (hasObjects && argument.writable);
  });
}

bool Alphabet::names(const Node &node) {
  if (const auto *assign = node.as<Assign>()) {
    if (mayHoldValue(assign->cell) || mayCarry(assign->value))
      return true;
    const Cell &cell = program[assign->cell];
    return cell.inMemory && tracksMemory() &&
           (cell.kind == Cell::Pointee || mayCarry(assign->address) ||
            readsValue(assign->address) ||
            mayHoldValue(program.pointeeCell(cell.type)));
  }
  if (const auto *assume = node.as<Assume>())
    return variables.tests.contains(assume->condition) ||
           readsValue(assume->condition);
  if (const auto *call = node.as<Call>())
    return namesCall(*call);
  if (const auto *end = node.as<EndScope>())
    return mayHoldValue(end->variable) || isHolder(end->variable);
  if (node.as<Overwrite>())
    return tracksMemory();
  return !node.as<Skip>();
}

} // namespace pathverify
