#include "model/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace pathverify {

llvm::SmallVector<NodeId, 4> Node::allSuccessors() const {
  llvm::SmallVector<NodeId, 4> all(successors.begin(), successors.end());
  if (const auto *call = as<Call>())
    for (const NodeId abrupt : {call->onThrow, call->onJump})
      if (abrupt)
        all.push_back(abrupt);
  return all;
}

bool Function::runsTaskOnce() const {
  return llvm::any_of(operations, [](const Binding &each) {
    return each.operation() == Sync::Once;
  });
}

void Function::play(Role given) {
  switch (given) {
  case Role::Models:
    break;
  case Role::Throws:
  case Role::Fails:
    throwsByDesign = given == Role::Throws;
    break;
  case Role::Raises:
    mayJump = true;
    break;
  case Role::Observes:
    isObserver = true;
    break;
  case Role::SetsHandler:
    setsHandler = true;
    break;
  case Role::KeepsBuffer:
    keepsBuffer = true;
    break;
  case Role::KeepsCallbacks:
    keepsCallbacks = true;
    break;
  case Role::ReturnsStatus:
  case Role::ReturnsError:
  case Role::ReturnsCount:
  case Role::ReturnsNull:
  case Role::ReturnsFailure:
    returns = given;
    break;
  case Role::Exits:
  case Role::Reallocates:
    role = given == Role::Exits ? Role::NoReturn : Role::Allocates;
    [[fallthrough]];
  default:
    (given < Role::Exits ? role : loweredAs) = given;
  }
}

bool Function::isNamedBy(ProtocolId protocol) const {
  return llvm::any_of(bindings, [&](const Binding &binding) {
    return binding.protocol == protocol;
  });
}

bool Function::isDescribedBy(ProtocolId protocol) const {
  return llvm::any_of(bindings, [&](const Binding &binding) {
    return binding.protocol == protocol &&
           (binding.effect != Binding::Borrows || inSystemHeader);
  });
}

CellId Program::add(Cell cell) {
  tables->cells.push_back(std::move(cell));
  return CellId(tables->cells.size() - 1);
}

FunctionId Program::add(Function function) {
  tables->functions.push_back({std::move(function), {}, {}});
  return FunctionId(tables->functions.size() - 1);
}

ExprId Program::intern(const Expr &expr) {
  const unsigned shape =
      (expr.type.packed() << 8U) | static_cast<unsigned>(expr.op);
  const auto [entry, isNew] = tables->exprIds.try_emplace(
      {shape, expr.left, expr.right, expr.value}, tables->exprs.size());
  if (isNew)
    tables->exprs.push_back(expr);
  return entry->second;
}

int64_t Program::opaqueNumber(llvm::StringRef name) {
  for (const auto &[number, known] : opaqueNames)
    if (known == name)
      return number;
  return opaqueNames.emplace(opaqueNames.size(), name).first->first;
}

CellId Program::pointeeCell(ScalarType type) {
  type.isSigned = false;
  CellId &cell = tables->pointeeCells[type.packed()];
  if (!cell)
    cell = add(Cell{.kind = Cell::Pointee, .name = "*", .type = type});
  return cell;
}

const Outline &Program::outline(FunctionId function) {
  tell({Question::Code, function});
  FunctionEntry &entry = tables->functions[function.index];
  if (!entry.outline)
    entry.outline = origin.outline(function);
  return *entry.outline;
}

const Body &Program::body(FunctionId function) {
  tell({Question::Code, function});
  FunctionEntry &entry = tables->functions[function.index];
  if (!entry.body)
    entry.body = origin.body(function);
  return *entry.body;
}

ExprId Program::unwrapped(ExprId expr) const {
  while ((*this)[expr].op == Op::Convert || (*this)[expr].op == Op::WithTraits)
    expr = (*this)[expr].left;
  return expr;
}

CellId Program::variableAt(ExprId address) const {
  const Expr *expr = &(*this)[address];
  while (expr->op == Op::Add || expr->op == Op::WithTraits)
    expr = &(*this)[expr->left];
  return expr->op == Op::VariableAddress ? expr->cell() : CellId();
}

void Program::walk(ExprId root,
                   llvm::function_ref<void(const Expr &)> visit) const {
  if (!root)
    return;
  const Expr &expr = (*this)[root];
  walk(expr.left, visit);
  walk(expr.right, visit);
  visit(expr);
}

} // namespace pathverify
