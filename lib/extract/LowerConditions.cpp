// Expressions that branch: tests, `?:`, `&&` and `||`.
#include "extract/Lowering.h"

#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace pathverify {

/// The operand, if `expr` is true exactly when that is.
static const clang::Expr *sameTruth(const clang::Expr &expr) {
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(&expr)) {
    const clang::Expr *operand = conversion->getSubExpr();
    const CastKind kind = conversion->getCastKind();
    const bool keeps =
        kind == CK_IntegralToBoolean ||
        (kind == CK_IntegralCast && operand->isKnownToHaveBooleanValue());
    return keeps ? operand : nullptr;
  }
  if (const auto *call = dyn_cast<CallExpr>(&expr))
    return call->getBuiltinCallee() == Builtin::BI__builtin_expect
               ? call->getArg(0)
               : nullptr;
  return isa<ConstantExpr>(expr) ? nullptr : unwrapped(expr);
}

static const clang::Expr *negated(const clang::Expr &expr) {
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  return unary && unary->getOpcode() == UO_LNot ? unary->getSubExpr() : nullptr;
}

/// Whether a note reads better about the operand of a `!` than about the whole.
static bool isCompound(const clang::Expr &operand) {
  const clang::Expr *inner = operand.IgnoreParenImpCasts();
  const auto *binary = dyn_cast<BinaryOperator>(inner);
  return negated(*inner) || isa<ConditionalOperator>(inner) ||
         (binary && binary->isLogicalOp());
}

void Lowering::condition(const clang::Expr &expr, NodeId ifTrue,
                         NodeId ifFalse) {
  const auto test = [&] {
    const ExprId truth = convert(value(expr), expr.getType(), context.BoolTy);
    const Span span = spanOf(expr);
    graph.branch(truth, {ifTrue, Assume::IsTrue, span},
                 {ifFalse, Assume::IsFalse, span});
  };
  if (isWatched(expr) || expr.getType()->isVoidType()) {
    test();
    return;
  }
  guarded(expr, [&] {
    const auto *binary = dyn_cast<BinaryOperator>(&expr);
    const clang::Expr *operand = negated(expr);
    if (const clang::Expr *inner = sameTruth(expr)) {
      condition(*inner, ifTrue, ifFalse);
    } else if (operand && isCompound(*operand)) {
      const clang::Expr *twice = negated(*operand);
      if (twice && !isWatched(*operand))
        condition(*twice, ifTrue, ifFalse);
      else
        condition(*operand, ifFalse, ifTrue);
    } else if (binary && binary->isLogicalOp()) {
      const NodeId second = graph.label();
      const bool needsBoth = binary->getOpcode() == BO_LAnd;
      condition(*binary->getLHS(), needsBoth ? second : ifTrue,
                needsBoth ? ifFalse : second);
      graph.enter(second);
      const llvm::SaveAndRestore open(full.openBranches, full.openBranches + 1);
      condition(*binary->getRHS(), ifTrue, ifFalse);
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(&expr)) {
      choose(*choice,
             [&](const clang::Expr &arm) { condition(arm, ifTrue, ifFalse); });
      graph.stop();
    } else {
      test();
    }
    return ExprId();
  });
}

void Lowering::choose(const AbstractConditionalOperator &choice,
                      llvm::function_ref<void(const clang::Expr &)> lowerArm) {
  if (const auto *shorthand = dyn_cast<BinaryConditionalOperator>(&choice)) {
    const clang::Expr &common = *shorthand->getCommon();
    if (common.isPRValue() && !isAggregate(common.getType())) {
      const ExprId shared = graph.pin(value(common));
      sharedValues[shorthand->getOpaqueValue()] = shared;
    } else {
      Place shared = place(common);
      shared.address = graph.pin(shared.address);
      sharedPlaces[shorthand->getOpaqueValue()] = shared;
    }
  }
  const NodeId ifTrue = graph.label();
  const NodeId ifFalse = graph.label();
  const NodeId end = graph.label();
  condition(*choice.getCond(), ifTrue, ifFalse);
  const llvm::SaveAndRestore open(full.openBranches, full.openBranches + 1);
  graph.enter(ifTrue);
  lowerArm(*choice.getTrueExpr());
  graph.jump(end);
  graph.enter(ifFalse);
  lowerArm(*choice.getFalseExpr());
  graph.enter(end);
}

ExprId Lowering::chosenValue(
    const AbstractConditionalOperator &choice, ScalarType type,
    llvm::function_ref<ExprId(const clang::Expr &)> lowerArm) {
  const CellId result = type.bits == 0 ? CellId() : graph.temporary(type);
  choose(choice, [&](const clang::Expr &arm) {
    const ExprId chosen = lowerArm(arm);
    if (result)
      graph.assign(result, chosen ? chosen : exprs.unknown(type));
  });
  return result ? exprs.read(result) : ExprId();
}

ExprId Lowering::select(ExprId test, ExprId ifTrue, ExprId ifFalse) {
  const CellId result = graph.temporary(exprs.typeOf(ifTrue));
  const NodeId first = graph.label();
  const NodeId second = graph.label();
  const NodeId end = graph.label();
  graph.branch(test, {first}, {second});
  graph.enter(first);
  graph.assign(result, ifTrue);
  graph.jump(end);
  graph.enter(second);
  graph.assign(result, ifFalse);
  graph.enter(end);
  return exprs.read(result);
}

ExprId Lowering::logicalValue(const BinaryOperator &logical) {
  const CellId result = graph.temporary(ScalarType::boolean());
  const NodeId ifTrue = graph.label();
  const NodeId ifFalse = graph.label();
  const NodeId end = graph.label();
  condition(logical, ifTrue, ifFalse);
  graph.enter(ifTrue);
  graph.assign(result, exprs.offset(1));
  graph.jump(end);
  graph.enter(ifFalse);
  graph.assign(result, exprs.offset(0));
  graph.enter(end);
  return exprs.read(result);
}

} // namespace pathverify
