#include "bind/BindingExprs.h"

#include "llvm/Support/MathExtras.h"

namespace pathverify::binding {
namespace {

constexpr ScalarType Boolean = ScalarType::boolean();

/// Pointers have no order and no bits of their own.
ScalarType asNumber(ScalarType type) { return {type.bits, type.isSigned}; }

} // namespace

ExprId BindingExprs::constant(Constant constant) {
  return program.intern({Op::Constant,
                         constant.type,
                         {},
                         {},
                         constant.type.wrap(constant.value)});
}

ExprId BindingExprs::literal(int64_t value) {
  return constant({value, llvm::isInt<32>(value) ? ScalarType::integer()
                                                 : ScalarType::offset()});
}

ExprId BindingExprs::argument(unsigned number, ScalarType type) {
  return program.intern({Op::Argument, type, {}, {}, number});
}

ExprId BindingExprs::result(ScalarType type) {
  return program.intern({Op::Result, type});
}

ExprId BindingExprs::unknown(ScalarType type) {
  return program.intern({Op::Unknown, type});
}

ExprId BindingExprs::load(ExprId address, ScalarType type) {
  return program.intern(
      {Op::Load, type, address, {}, program.pointeeCell(type).index});
}

ExprId BindingExprs::advance(ExprId address, int64_t bytes) {
  if (bytes == 0)
    return address;
  return program.intern({Op::Add, ScalarType::pointer(), address,
                         constant({bytes, ScalarType::offset()})});
}

ExprId BindingExprs::convert(ExprId value, ScalarType type) {
  const Expr &expr = program[value];
  if (expr.type == type)
    return value;
  if (expr.op == Op::Constant)
    return constant({expr.value, type});
  return program.intern({Op::Convert, type, value});
}

ScalarType BindingExprs::comparisonType(ExprId left, ExprId right) const {
  // Promotion changes nothing if the constant fits the narrow type, and the
  // program's own tests of that value are easier to match without it.
  for (const auto &[narrow, other] : {std::pair(program[left], program[right]),
                                      std::pair(program[right], program[left])})
    if (narrow.type.bits < ScalarType::integer().bits &&
        other.op == Op::Constant && other.type.isSigned &&
        narrow.type.wrap(other.value) == other.value)
      return narrow.type;
  return commonType(typeOf(left), typeOf(right));
}

ExprId BindingExprs::equal(ExprId left, ExprId right) {
  ScalarType type = comparisonType(left, right);
  // -1 and 0xFFFF mean the same for 16 bits, whether or not they have a sign.
  if (const Expr &number = program[right];
      number.op == Op::Constant && !type.isPointer &&
      typeOf(left).bits < type.bits && holdsBitsOf(typeOf(left), number.value))
    type = typeOf(left);
  return program.intern(
      {Op::Equal, Boolean, convert(left, type), convert(right, type)});
}

ExprId BindingExprs::less(ExprId left, ExprId right) {
  const ScalarType type = asNumber(comparisonType(left, right));
  return program.intern(
      {Op::Less, Boolean, convert(left, type), convert(right, type)});
}

ExprId BindingExprs::bitAnd(ExprId left, ExprId right) {
  const ScalarType type = asNumber(commonType(typeOf(left), typeOf(right)));
  return program.intern(
      {Op::And, type, convert(left, type), convert(right, type)});
}

ExprId BindingExprs::arithmetic(Op op, ExprId left, ExprId right) {
  // A difference may be negative, and a sum of sizes may not.
  constexpr ScalarType Size{64};
  const ScalarType wide =
      op == Op::Add && (typeOf(left) == Size || typeOf(right) == Size)
          ? Size
          : ScalarType::offset();
  return program.intern({op, wide, convert(left, wide), convert(right, wide)});
}

ExprId BindingExprs::matchesText(ExprId pointer, llvm::StringRef glob) {
  return program.intern({Op::Opaque,
                         Boolean,
                         convert(pointer, ScalarType::pointer()),
                         {},
                         program.opaqueNumber((MatchesText + glob).str())});
}

ExprId BindingExprs::isTrue(ExprId value) {
  return typeOf(value) == Boolean ? value : isFalse(isFalse(value));
}

ExprId BindingExprs::isFalse(ExprId value) {
  const ExprId zero = constant({0, typeOf(value)});
  const Expr &expr = program[value];
  const bool isNegation = expr.op == Op::Equal && expr.right == zero;
  return isNegation ? expr.left
                    : program.intern({Op::Equal, Boolean, value, zero});
}

ExprId BindingExprs::connect(Op op, ExprId left, ExprId right) {
  if (!left || !right || left == right)
    return left || right ? isTrue(left ? left : right) : ExprId();
  return program.intern({op, Boolean, isTrue(left), isTrue(right)});
}

ExprId BindingExprs::both(ExprId left, ExprId right) {
  return connect(Op::And, left, right);
}

ExprId BindingExprs::either(ExprId left, ExprId right) {
  return connect(Op::Or, left, right);
}

} // namespace pathverify::binding
