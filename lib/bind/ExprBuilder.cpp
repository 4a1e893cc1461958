#include "bind/ExprBuilder.h"

#include "llvm/Support/MathExtras.h"

namespace pathverify::binding {
namespace {

constexpr ScalarType Boolean = ScalarType::boolean();

/// Pointers have no order and no bits of their own.
ScalarType asNumber(ScalarType type) { return {type.bits, type.isSigned}; }

} // namespace

ExprId ExprBuilder::constant(Constant constant) {
  return program.intern({Op::Constant,
                         constant.type,
                         {},
                         {},
                         constant.type.wrap(constant.value)});
}

ExprId ExprBuilder::literal(int64_t value) {
  return constant({value, llvm::isInt<32>(value) ? ScalarType::integer()
                                                 : ScalarType::offset()});
}

ExprId ExprBuilder::argument(unsigned number, ScalarType type) {
  return program.intern({Op::Argument, type, {}, {}, number});
}

ExprId ExprBuilder::result(ScalarType type) {
  return program.intern({Op::Result, type});
}

ExprId ExprBuilder::unknown(ScalarType type) {
  return program.intern({Op::Unknown, type});
}

ExprId ExprBuilder::load(ExprId address, ScalarType type) {
  return program.intern(
      {Op::Load, type, address, {}, program.pointeeCell(type).index});
}

ExprId ExprBuilder::advance(ExprId address, int64_t bytes) {
  if (bytes == 0)
    return address;
  return program.intern({Op::Add, ScalarType::pointer(), address,
                         constant({bytes, ScalarType::offset()})});
}

ExprId ExprBuilder::convert(ExprId value, ScalarType type) {
  const Expr &expr = program[value];
  if (expr.type == type)
    return value;
  if (expr.op == Op::Constant)
    return constant({expr.value, type});
  return program.intern({Op::Convert, type, value});
}

ScalarType ExprBuilder::comparisonType(ExprId left, ExprId right) const {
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

ExprId ExprBuilder::equal(ExprId left, ExprId right) {
  const ScalarType type = comparisonType(left, right);
  return program.intern(
      {Op::Equal, Boolean, convert(left, type), convert(right, type)});
}

ExprId ExprBuilder::less(ExprId left, ExprId right) {
  const ScalarType type = asNumber(comparisonType(left, right));
  return program.intern(
      {Op::Less, Boolean, convert(left, type), convert(right, type)});
}

ExprId ExprBuilder::bitAnd(ExprId left, ExprId right) {
  const ScalarType type = asNumber(commonType(typeOf(left), typeOf(right)));
  return program.intern(
      {Op::And, type, convert(left, type), convert(right, type)});
}

ExprId ExprBuilder::isTrue(ExprId value) {
  return typeOf(value) == Boolean ? value : isFalse(isFalse(value));
}

ExprId ExprBuilder::isFalse(ExprId value) {
  const ExprId zero = constant({0, typeOf(value)});
  const Expr &expr = program[value];
  const bool isNegation = expr.op == Op::Equal && expr.right == zero;
  return isNegation ? expr.left
                    : program.intern({Op::Equal, Boolean, value, zero});
}

ExprId ExprBuilder::connect(Op op, ExprId left, ExprId right) {
  if (!left || !right || left == right)
    return left || right ? isTrue(left ? left : right) : ExprId();
  return program.intern({op, Boolean, isTrue(left), isTrue(right)});
}

ExprId ExprBuilder::both(ExprId left, ExprId right) {
  return connect(Op::And, left, right);
}

ExprId ExprBuilder::either(ExprId left, ExprId right) {
  return connect(Op::Or, left, right);
}

} // namespace pathverify::binding
