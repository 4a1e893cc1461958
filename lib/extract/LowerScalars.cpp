#include "extract/Lowering.h"

#include "clang/Basic/Builtins.h"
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
  case Stmt::FloatingLiteralClass:
  case Stmt::SourceLocExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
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
    return load(place(lvalue));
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
        (name->isNonOdrUse() == NOUR_Constant || variable->hasGlobalStorage()))
      if (const ExprId known = folded(lvalue))
        return known;
    return load(place(lvalue));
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
                              conversion->getCastKind() == CK_LValueToRValue)) {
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

static std::string nameOf(QualType type) {
  return type.getCanonicalType().getUnqualifiedType().getAsString();
}

ExprId Lowering::convert(ExprId value, QualType from, QualType to) {
  from = from.getAtomicUnqualifiedType();
  to = to.getAtomicUnqualifiedType();
  const ScalarType type = layout.scalar(to);
  if (!value || layout.isUntracked(from) || layout.isUntracked(to))
    return exprs.unknown(type);
  if (context.hasSameUnqualifiedType(from, to))
    return value;
  if (from->isRealFloatingType() || to->isRealFloatingType())
    return exprs.opaque(nameOf(from) + " to " + nameOf(to), type, value);
  if (!to->isBooleanType())
    return exprs.convert(value, type);
  return exprs.isFalse(exprs.binary(Op::Equal, value, Layout::zero(from)));
}

ExprId Lowering::castValue(const CastExpr &cast) {
  const clang::Expr &operand = *cast.getSubExpr();
  const QualType type = cast.getType();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return read(operand);
  case CK_LValueToRValueBitCast:
    return load(pointee(place(operand).address, type));
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return place(operand).address;
  case CK_ToVoid:
    discard(operand);
    return {};
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    discard(operand);
    return exprs.constant(Layout::zero(type), layout.scalar(type));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return convertClass(cast, value(operand));
  case CK_Dynamic:
    return dynamicCast(cast, value(operand));
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    discard(operand);
    return {};
  default:
    return convert(value(operand), operand.getType(), type);
  }
}

ExprId Lowering::unaryValue(const UnaryOperator &unary) {
  const clang::Expr &operand = *unary.getSubExpr();
  const QualType type = unary.getType();
  if (unary.isIncrementDecrementOp())
    return update(unary, true).value;
  if (unary.getOpcode() == UO_AddrOf)
    return type->isMemberPointerType()
               ? unit.globals.memberPointer(
                     *cast<DeclRefExpr>(operand.IgnoreParens())->getDecl())
               : place(operand).address;
  const ExprId inner = value(operand);
  if (layout.isUntracked(operand.getType()))
    return {};
  switch (unary.getOpcode()) {
  case UO_Plus:
    return inner;
  case UO_Minus:
    return type->isRealFloatingType()
               ? exprs.opaque("negative", exprs.typeOf(inner), inner)
               : arithmetic(BO_Sub, exprs.constant(0, exprs.typeOf(inner)),
                            type, inner, type);
  case UO_Not:
    return exprs.binary(Op::Xor, inner, -1);
  case UO_LNot:
    return exprs.isFalse(convert(inner, operand.getType(), context.BoolTy));
  default:
    return {};
  }
}

ExprId Lowering::compare(BinaryOperatorKind kind, ExprId left, ExprId right,
                         QualType type) {
  if (layout.isUntracked(type))
    return exprs.unknown(ScalarType::boolean());
  right = exprs.convert(right, exprs.typeOf(left));
  if (kind == BO_NE)
    return exprs.isFalse(compare(BO_EQ, left, right, type));
  if (kind == BO_GT || kind == BO_GE) {
    std::swap(left, right);
    kind = BinaryOperator::reverseComparisonOp(kind);
  }
  if (type->isRealFloatingType())
    return exprs.opaque(BinaryOperator::getOpcodeStr(kind).str(),
                        ScalarType::boolean(), left, right);
  if (kind == BO_LE)
    return exprs.isFalse(exprs.binary(Op::Less, right, left));
  return exprs.binary(kind == BO_EQ ? Op::Equal : Op::Less, left, right);
}

static Op operationOf(BinaryOperatorKind kind) {
  switch (kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Subtract;
  case BO_Mul:
    return Op::Multiply;
  case BO_Div:
    return Op::Divide;
  case BO_Rem:
    return Op::Remainder;
  case BO_And:
    return Op::And;
  case BO_Or:
    return Op::Or;
  case BO_Xor:
    return Op::Xor;
  case BO_Shl:
    return Op::ShiftLeft;
  default:
    return Op::ShiftRight;
  }
}

ExprId Lowering::arithmetic(BinaryOperatorKind kind, ExprId left,
                            QualType leftType, ExprId right,
                            QualType rightType) {
  const ScalarType type = exprs.typeOf(left);
  if (layout.isUntracked(leftType) || layout.isUntracked(rightType))
    return exprs.unknown(type);
  if (leftType->isRealFloatingType())
    return exprs.opaque(BinaryOperator::getOpcodeStr(kind).str(), type, left,
                        right);
  if (rightType->isPointerType() && kind == BO_Add)
    return step(right, rightType->getPointeeType(), left);
  if (leftType->isPointerType()) {
    const QualType element = leftType->getPointeeType();
    right = exprs.convert(right, ScalarType::offset());
    if (rightType->isPointerType())
      return exprs.binary(
          Op::Divide,
          exprs.binary(Op::Subtract, exprs.convert(left, ScalarType::offset()),
                       right),
          sizeOf(element));
    return step(left, element,
                kind == BO_Add
                    ? right
                    : exprs.binary(Op::Subtract, exprs.offset(0), right));
  }
  // The model's signed arithmetic never overflows; -fwrapv's does.
  if (context.getLangOpts().isSignedOverflowDefined() &&
      (kind == BO_Add || kind == BO_Sub || kind == BO_Mul))
    left = exprs.convert(left, {type.bits, false, false});
  return exprs.convert(exprs.binary(operationOf(kind), left, right), type);
}

ExprId Lowering::binaryValue(const BinaryOperator &binary) {
  const clang::Expr &first = *binary.getLHS();
  const clang::Expr &second = *binary.getRHS();
  if (binary.isAssignmentOp())
    return update(binary, true).value;
  if (binary.isLogicalOp())
    return logicalValue(binary);
  if (binary.isPtrMemOp())
    return load(binaryPlace(binary));
  if (binary.isCommaOp()) {
    discard(first);
    return value(second);
  }
  const Held held = graph.hold(value(first));
  const ExprId right = value(second);
  const ExprId left = graph.release(held);
  if (binary.isComparisonOp() && !layout.isUntracked(binary.getType()))
    return compare(binary.getOpcode(), left, right, first.getType());
  return arithmetic(binary.getOpcode(), left, first.getType(), right,
                    second.getType());
}

Lowering::Update Lowering::increment(const UnaryOperator &unary, bool isUsed) {
  Place target = place(*unary.getSubExpr());
  const QualType type = target.type.getAtomicUnqualifiedType();
  const QualType wide = context.isPromotableIntegerType(type)
                            ? context.getPromotedIntegerType(type)
                            : type;
  if (isUsed)
    target.address = graph.pin(target.address);
  const bool yieldsOld = isUsed && unary.isPostfix();
  const bool isAtomic = target.type->isAtomicType();
  const ExprId old =
      yieldsOld || isAtomic ? graph.pin(load(target)) : load(target);
  const QualType stepType = type->isPointerType() ? context.IntTy : wide;
  const ExprId one = convert(exprs.constant(1, ScalarType::integer()),
                             context.IntTy, stepType);
  const ExprId next = arithmetic(unary.isIncrementOp() ? BO_Add : BO_Sub,
                                 convert(old, type, wide), wide, one, stepType);
  const ExprId stored = convert(next, wide, type);
  atomicStore(target, stored, isAtomic ? old : ExprId(), {}, spanOf(unary));
  if (yieldsOld)
    return {target, old};
  return {target, isAtomic ? stored : load(target)};
}

/// An assignment, an increment or a decrement.
Lowering::Update Lowering::update(const clang::Expr &expr, bool isUsed) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return increment(*unary, isUsed);
  const auto &binary = cast<BinaryOperator>(expr);
  const clang::Expr *source = binary.getRHS();
  const bool copies = isAggregate(source->getType());
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(source);
      copies && conversion && conversion->getCastKind() == CK_LValueToRValue &&
      !isWatched(*source))
    source = conversion->getSubExpr();
  const Held held = graph.hold(value(*source));
  Place target = place(*binary.getLHS());
  ExprId next = graph.release(held);
  if (isUsed)
    target.address = graph.pin(target.address);
  if (copies) {
    copy(target, pointee(next, source->getType()), spanOf(expr));
    return {target, {}};
  }
  ExprId replaced;
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&binary)) {
    if (target.type->isAtomicType())
      replaced = graph.pin(load(target));
    const QualType wide = compound->getComputationLHSType();
    next = arithmetic(
        BinaryOperator::getOpForCompoundAssignment(binary.getOpcode()),
        convert(replaced ? replaced : load(target), target.type, wide), wide,
        next, source->getType());
    next = convert(next, wide, target.type);
  }
  const bool readsBack =
      !target.type.isVolatileQualified() && !target.type->isAtomicType();
  if (isUsed && !readsBack)
    next = graph.pin(next);
  atomicStore(target, next, replaced, {}, spanOf(expr));
  return {target, readsBack ? load(target) : next};
}

} // namespace pathverify
