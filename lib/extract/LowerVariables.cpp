// The declarations in a body, and `return`, since a local may be the result.
#include "extract/Lowering.h"
#include "extract/StatementWalk.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

void Lowering::evaluateBounds(QualType type) {
  forEachBound(type, [&](const Stmt &bound) {
    if (evaluatedBounds.insert(&bound).second)
      statement(&bound);
  });
}

void Lowering::declare(const Decl &decl) {
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&decl))
    evaluateBounds(alias->getUnderlyingType());
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable)
    return;
  if (variable->hasLocalStorage())
    declareLocal(*variable);
  else if (variable->isStaticLocal() && needsGuard(*variable))
    declareStatic(*variable);
  if (const auto *whole = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : whole->bindings())
      if (binding->getBinding() && binding->getHoldingVar())
        declare(*binding->getHoldingVar());
}

/// Copying any other is harmless, and keeps a local from outliving its scope.
static bool isBuiltInResult(const VarDecl &variable) {
  return variable.isNRVOVariable() &&
         !variable.getType().isTriviallyCopyableType(variable.getASTContext());
}

void Lowering::returnStatement(const ReturnStmt &exit) {
  const clang::Expr *result = exit.getRetValue();
  const VarDecl *returned = exit.getNRVOCandidate();
  const Span span = spanOf(exit);
  if (returned && !isBuiltInResult(*returned))
    returned = nullptr;
  const llvm::SaveAndRestore keep(scope);
  if (result && !returned) {
    if (resultAddress)
      initialise(pointee(resultAddress, decl.getReturnType()), *result);
    else if (!body.result)
      discard(*result);
    else if (const ExprId scalar = value(*result))
      graph.assign(body.result, scalar, span);
  }
  exitFunction(span, returned);
}

void Lowering::declareLocal(const VarDecl &variable) {
  const Span span = spanOf(variable.getLocation());
  const bool isResult = resultAddress && isBuiltInResult(variable);
  evaluateBounds(variable.getType());
  if (isResult)
    variables[&variable] = pointee(resultAddress, variable.getType());
  const Place storage = storageOf(variable);
  if (!isResult) {
    const Expr &address = program[storage.address];
    push({.variable = (address.left ? program[address.left] : address).cell(),
          .span = span});
  }
  if (const clang::Expr *init = variable.getInit()) {
    const llvm::SaveAndRestore outer(extended, {});
    initialise(storage, *init);
    for (const Scope &temporary : extended)
      push(temporary);
  }
  if (const FunctionId destructor =
          unit.functions.destructorOf(variable.getType()))
    push({.kind = Scope::Destroys,
          .function = destructor,
          .object = storage,
          .span = span,
          .resultVariable = isResult ? &variable : nullptr});
  if (const auto *cleanup = variable.getAttr<CleanupAttr>())
    push({.kind = Scope::Destroys,
          .function = unit.functions.idOf(*cleanup->getFunctionDecl()),
          .object = storage,
          .span = span,
          .hasThreadCleanup = context.getLangOpts().Exceptions != 0});
}

void Lowering::declareStatic(const VarDecl &variable) {
  const CellId guard = unit.globals.guardOf(variable);
  const NodeId first = graph.label();
  const NodeId end = graph.label();
  graph.branch(exprs.read(guard), {end}, {first});
  graph.enter(first);
  if (isInitialisedAtRunTime(variable))
    scoped([&] { initialise(storageOf(variable), *variable.getInit()); });
  enlistForExit(variable);
  graph.assign(guard, exprs.offset(1), spanOf(variable.getLocation()));
  graph.enter(end);
}

} // namespace pathverify
