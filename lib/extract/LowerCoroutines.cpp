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
  makeReturnObject(*whole.getReturnValueInit());
  statement(whole.getInitSuspendStmt());
  coroutineEnd = {graph.label(), scope};
  const NodeId dispatch = graph.label();
  scoped([&] {
    if (whole.getExceptionHandler())
      push({.kind = Scope::Try, .unwinding = dispatch});
    statement(whole.getBody());
    statement(whole.getFallthroughHandler());
  });
  graph.jump(coroutineEnd.node);
  if (whole.getExceptionHandler()) {
    graph.moveTo(dispatch);
    graph.add(Catch{}, closingBrace);
    statement(whole.getExceptionHandler());
  }
  graph.enter(coroutineEnd.node);
  // If it stops here, its parameters and its promise are destroyed later.
  statement(whole.getFinalSuspendStmt());
}

/// What the result holds leads to the frame, which is not followed.
void Lowering::makeReturnObject(const clang::Expr &maker) {
  if (resultAddress &&
      context.hasSameUnqualifiedType(maker.getType(), decl.getReturnType()))
    scoped([&] {
      initialise(pointee(resultAddress, decl.getReturnType()), maker);
    });
  else
    statement(&maker);
  if (resultAddress)
    forget(pointee(resultAddress, decl.getReturnType()), {});
}

void Lowering::coroutineReturn(const CoreturnStmt &exit) {
  const clang::Expr *operand = exit.getOperand();
  if (operand && operand->getType()->isVoidType() &&
      !isa<InitListExpr>(operand))
    statement(operand);
  statement(exit.getPromiseCall());
  jumpOut(coroutineEnd, exit.isImplicit() ? closingBrace : spanOf(exit));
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
