#include "extract/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

static bool isUpdate(const clang::Expr &expr) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return unary->isIncrementDecrementOp();
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  return binary && binary->isAssignmentOp();
}

ExprId Lowering::value(const clang::Expr &expr) {
  const QualType type = expr.getType();
  if (expr.isGLValue() || type->isFunctionType() || isAggregate(type))
    return place(expr).address;
  const ScalarType scalar = layout.scalar(type);
  const ExprId result = guarded(expr, [&] { return plainValue(expr); });
  if (scalar.bits == 0)
    return {};
  return result ? exprs.convert(result, scalar) : exprs.unknown(scalar);
}

/// None unless Clang can work out the scalar value of `expr`.
ExprId Lowering::folded(const clang::Expr &expr) {
  clang::Expr::EvalResult result;
  if (expr.isValueDependent() || expr.getType()->isVoidType() ||
      !expr.EvaluateAsRValue(result, context) || result.HasSideEffects)
    return {};
  return unit.globals.constant(result.Val, expr.getType());
}

ExprId Lowering::plainValue(const clang::Expr &expr) {
  const ScalarType type = layout.scalar(expr.getType());
  if (const auto *known = dyn_cast<ConstantExpr>(&expr);
      known && known->hasAPValueResult())
    return unit.globals.constant(known->getAPValueResult(), expr.getType());
  if (const clang::Expr *inner = unwrapped(expr))
    return value(*inner);
  if (const auto *conversion = dyn_cast<CastExpr>(&expr))
    return castValue(*conversion);
  if (const auto *invocation = dyn_cast<CallExpr>(&expr))
    return call(*invocation, nullptr, true);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return binaryValue(*binary);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expr))
    return chosenValue(*choice, type,
                       [&](const clang::Expr &arm) { return value(arm); });
  switch (expr.getStmtClass()) {
  case Stmt::UnaryOperatorClass:
    return unaryValue(cast<UnaryOperator>(expr));
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    return value(suspend(cast<CoroutineSuspendExpr>(expr)));
  case Stmt::CXXThisExprClass:
    return thisValue;
  case Stmt::MemberExprClass:
    if (isa<FieldDecl>(cast<MemberExpr>(expr).getMemberDecl()))
      return load(memberPlace(cast<MemberExpr>(expr)));
    discard(*cast<MemberExpr>(expr).getBase());
    return unit.globals.constant(
        APValue(cast<EnumConstantDecl>(cast<MemberExpr>(expr).getMemberDecl())
                    ->getInitVal()),
        expr.getType());
  case Stmt::ArraySubscriptExprClass:
    return load(subscriptPlace(cast<ArraySubscriptExpr>(expr)));
  case Stmt::ExprWithCleanupsClass:
    return fullExpression(
        [&] { return value(*cast<ExprWithCleanups>(expr).getSubExpr()); });
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore inner(thisValue, objectUnderConstruction);
    return value(*cast<CXXDefaultInitExpr>(expr).getExpr());
  }
  case Stmt::StmtExprClass:
    return statementExpression(cast<StmtExpr>(expr), nullptr);
  case Stmt::OpaqueValueExprClass:
    return sharedValues.lookup(&cast<OpaqueValueExpr>(expr));
  case Stmt::ArrayInitIndexExprClass:
    return arrayIndex;
  case Stmt::AddrLabelExprClass:
    return labelAddress(*cast<AddrLabelExpr>(expr).getLabel());
  case Stmt::CompoundLiteralExprClass:
    return value(*cast<CompoundLiteralExpr>(expr).getInitializer());
  case Stmt::AtomicExprClass:
    return atomic(cast<AtomicExpr>(expr));
  case Stmt::CXXNewExprClass:
    return newExpression(cast<CXXNewExpr>(expr));
  case Stmt::CXXDeleteExprClass:
    deleteExpression(cast<CXXDeleteExpr>(expr));
    return {};
  case Stmt::CXXThrowExprClass:
    throwExpression(cast<CXXThrowExpr>(expr));
    return {};
  case Stmt::InitListExprClass:
    if (!layout.isUntracked(expr.getType()) &&
        cast<InitListExpr>(expr).getNumInits() != 0)
      return value(*cast<InitListExpr>(expr).getInit(0));
    for (const clang::Expr *init : cast<InitListExpr>(expr).inits())
      discard(*init);
    [[fallthrough]];
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
    return type.bits == 0 ? ExprId()
                          : exprs.constant(Layout::zero(expr.getType()), type);
  case Stmt::VAArgExprClass:
    return takeArgument(cast<VAArgExpr>(expr));
  case Stmt::ShuffleVectorExprClass:
  case Stmt::ConvertVectorExprClass:
  case Stmt::ExtVectorElementExprClass:
  case Stmt::ImaginaryLiteralClass:
    for (const Stmt *operand : expr.children())
      discard(*cast<clang::Expr>(operand));
    return {};
  case Stmt::IntegerLiteralClass:
    return unit.globals.constant(
        APValue(llvm::APSInt(cast<IntegerLiteral>(expr).getValue())),
        expr.getType());
  case Stmt::UnaryExprOrTypeTraitExprClass:
    if (cast<UnaryExprOrTypeTraitExpr>(expr)
            .getTypeOfArgument()
            ->isVariableArrayType())
      for (const Stmt *part : expr.children())
        statement(part);
    [[fallthrough]];
  case Stmt::FloatingLiteralClass:
  case Stmt::SourceLocExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::DeclRefExprClass:
    return folded(expr);
  default:
    if (const ExprId known = folded(expr))
      return known;
    unmodelled(expr);
    return {};
  }
}

ExprId Lowering::read(const clang::Expr &lvalue) {
  if (lvalue.isPRValue())
    return value(lvalue);
  if (isWatched(lvalue))
    return loadAsWritten(place(lvalue), spanOf(lvalue));
  return guarded(lvalue, [&] {
    if (const clang::Expr *inner = unwrapped(lvalue))
      return read(*inner);
    if (isUpdate(lvalue))
      return update(lvalue, true).value;
    if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&lvalue))
      return chosenValue(*choice, layout.scalar(lvalue.getType()),
                         [&](const clang::Expr &arm) { return read(arm); });
    if (const auto *conversion = dyn_cast<ImplicitCastExpr>(&lvalue);
        conversion && conversion->getCastKind() == CK_NoOp &&
        !lvalue.getType().isVolatileQualified())
      return read(*conversion->getSubExpr());
    const auto *name = dyn_cast<DeclRefExpr>(&lvalue);
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable && variable->getType().isConstQualified() &&
        !isa<ParmVarDecl>(variable) &&
        !unit.binder.implied().ofAccessTo(*variable) &&
        (name->isNonOdrUse() == NOUR_Constant || variable->hasGlobalStorage()))
      if (const ExprId known = folded(lvalue))
        return known;
    return loadAsWritten(place(lvalue), spanOf(lvalue));
  });
}

void Lowering::discard(const clang::Expr &expr) {
  if (isWatched(expr)) {
    value(expr);
    return;
  }
  guarded(expr, [&] {
    const auto *conversion = dyn_cast<CastExpr>(&expr);
    const auto *binary = dyn_cast<BinaryOperator>(&expr);
    const bool makesObject = expr.isPRValue() && isAggregate(expr.getType());
    if (const clang::Expr *inner = unwrapped(expr)) {
      discard(*inner);
    } else if (const auto *whole = dyn_cast<ExprWithCleanups>(&expr)) {
      fullExpression([&] {
        discard(*whole->getSubExpr());
        return ExprId();
      });
    } else if (isUpdate(expr)) {
      update(expr, false);
    } else if (conversion && (conversion->getCastKind() == CK_ToVoid ||
                              (conversion->getCastKind() == CK_LValueToRValue &&
                               makesObject))) {
      discard(*conversion->getSubExpr());
    } else if (binary && binary->isCommaOp()) {
      discard(*binary->getLHS());
      discard(*binary->getRHS());
    } else if (isa<AbstractConditionalOperator>(expr) && !makesObject) {
      choose(cast<AbstractConditionalOperator>(expr),
             [&](const clang::Expr &arm) { discard(arm); });
    } else if (isa<CallExpr>(expr) && !makesObject) {
      call(cast<CallExpr>(expr), nullptr, false);
    } else if (!isa<DeclRefExpr>(expr)) {
      value(expr);
    }
    return ExprId();
  });
}

} // namespace pathverify
