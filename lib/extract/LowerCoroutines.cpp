// A coroutine is a function that calls `Role::Suspends` where it stops.
#include "extract/Lowering.h"

using namespace clang;

namespace pathverify {

void Lowering::coroutine(const CoroutineBodyStmt &whole) {
  if (whole.hasDependentPromiseType())
    return unmodelled(whole);
  // The body names the parameters, and means these copies of them.
  for (const auto [parameter, move] :
       llvm::zip(decl.parameters(), whole.getParamMoves())) {
    statement(move);
    variables[parameter] =
        storageOf(*cast<VarDecl>(cast<DeclStmt>(move)->getSingleDecl()));
  }
  statement(whole.getPromiseDeclStmt());
  if (resultAddress)
    forget(pointee(resultAddress, decl.getReturnType()), {});
  statement(whole.getInitSuspendStmt());
  statement(whole.getBody());
  statement(whole.getFallthroughHandler());
}

void Lowering::coroutineReturn(const CoreturnStmt &exit) {
  const clang::Expr *operand = exit.getOperand();
  if (operand && operand->getType()->isVoidType() &&
      !isa<InitListExpr>(operand))
    statement(operand);
  statement(exit.getPromiseCall());
  exitFunction(exit.isImplicit() ? closingBrace : spanOf(exit));
}

/// Returns what gives the result.
const clang::Expr &Lowering::suspend(const CoroutineSuspendExpr &expr) {
  Place awaiter = place(*expr.getCommonExpr());
  awaiter.address = graph.pin(awaiter.address);
  sharedPlaces[expr.getOpaqueValue()] = awaiter;
  const NodeId waits = graph.label();
  const NodeId end = graph.label();
  graph.branch(value(*expr.getReadyExpr()), {end}, {waits});
  graph.enter(waits);
  scoped([&] { discard(*expr.getSuspendExpr()); });
  // A generator is often dropped before it has run to its end.
  if (isa<CoyieldExpr>(expr))
    unmodelled(expr, "'co_yield'");
  graph.add(Call{.callee = unit.functions.marker({.name = "co_await",
                                                  .inSystemHeader = true,
                                                  .role = Role::Suspends})},
            spanOf(expr));
  graph.enter(end);
  return *expr.getResumeExpr();
}

} // namespace pathverify
