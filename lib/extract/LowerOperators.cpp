// Conversions, arithmetic, comparisons and assignments.
#include "extract/Lowering.h"

using namespace clang;

namespace pathverify {

static std::string canonicalName(QualType type) {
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
    return exprs.opaque(canonicalName(from) + " to " + canonicalName(to), type,
                        value);
  if (!to->isBooleanType())
    return exprs.convert(value, type);
  return exprs.isFalse(exprs.binary(Op::Equal, value, Layout::zero(from)));
}

/// That of a weak declaration is null unless some file defines it.
ExprId Lowering::addressValue(const clang::Expr &lvalue) {
  const ExprId address = place(lvalue).address;
  const auto *name = dyn_cast<DeclRefExpr>(lvalue.IgnoreParens());
  const ValueDecl *named = name ? name->getDecl() : nullptr;
  const auto *variable = dyn_cast_or_null<VarDecl>(named);
  if (!named || !named->isWeak() || named->getBody() ||
      (variable && variable->hasDefinition() != VarDecl::DeclarationOnly))
    return address;
  const CellId isDefined = unit.globals.shared(
      "defined " + named->getQualifiedNameAsString(), context.BoolTy);
  program[isDefined].isHidden = true;
  return select(exprs.read(isDefined), address, exprs.null());
}

ExprId Lowering::castValue(const CastExpr &cast) {
  const clang::Expr &operand = *cast.getSubExpr();
  const QualType type = cast.getType();
  if (isa<ExplicitCastExpr>(cast))
    evaluateBounds(type);
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return read(operand);
  case CK_LValueToRValueBitCast:
    return load(pointee(place(operand).address, type));
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return addressValue(operand);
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
               : addressValue(operand);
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
  noteWrite(unary, target, stored);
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
  noteWrite(expr, target, next);
  atomicStore(target, next, replaced, {}, spanOf(expr));
  return {target, readsBack ? load(target) : next};
}

} // namespace pathverify
