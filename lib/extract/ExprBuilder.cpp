#include "extract/ExprBuilder.h"

namespace pathverify {

static bool isComparison(Op op) { return op == Op::Equal || op == Op::Less; }

static std::optional<int64_t> divide(Op op, int64_t a, int64_t b,
                                     bool isSigned) {
  if (b == 0 || (isSigned && b == -1))
    return std::nullopt;
  if (isSigned)
    return op == Op::Divide ? a / b : a % b;
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  return op == Op::Divide ? x / y : x % y;
}

static std::optional<int64_t> fold(Op op, int64_t a, int64_t b,
                                   ScalarType type) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  if ((op == Op::ShiftLeft || op == Op::ShiftRight) && y >= type.bits)
    return std::nullopt;
  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Subtract:
    return x - y;
  case Op::Multiply:
    return x * y;
  case Op::And:
    return x & y;
  case Op::Or:
    return x | y;
  case Op::Xor:
    return x ^ y;
  case Op::ShiftLeft:
    return x << y;
  case Op::ShiftRight:
    return type.isSigned ? a >> y : static_cast<int64_t>(x >> y);
  case Op::Equal:
    return x == y;
  case Op::Less:
    return type.isSigned ? a < b : x < y;
  default:
    return divide(op, a, b, type.isSigned);
  }
}

/// Whether `x op right` is `x`.
static bool isIdentity(Op op, int64_t right) {
  if (op == Op::Multiply || op == Op::Divide)
    return right == 1;
  return right == 0 && op != Op::And && op != Op::Remainder &&
         !isComparison(op);
}

ExprId ExprBuilder::constant(int64_t value, ScalarType type) {
  return program.intern(
      {Op::Constant, type, {}, {}, type.wrap(value, program.pointerBits)});
}

ExprId ExprBuilder::unknown(ScalarType type) {
  return program.intern({Op::Unknown, type});
}

ExprId ExprBuilder::addressOf(CellId variable) {
  return program.intern(
      {Op::VariableAddress, ScalarType::pointer(), {}, {}, variable.index});
}

ExprId ExprBuilder::addressOf(FunctionId function) {
  return program.intern(
      {Op::FunctionAddress, ScalarType::pointer(), {}, {}, function.index});
}

ExprId ExprBuilder::load(ExprId address, CellId cell, ScalarType type) {
  return program.intern({Op::Load, type, address, {}, cell.index});
}

ExprId ExprBuilder::read(CellId variable) {
  return load(addressOf(variable), variable, program[variable].type);
}

ExprId ExprBuilder::withTraits(ExprId address, int64_t traits) {
  if (traits == 0)
    return address;
  return program.intern(
      {Op::WithTraits, ScalarType::pointer(), address, {}, traits});
}

bool ExprBuilder::holdsAllOf(ScalarType wide, ScalarType narrow) const {
  const auto bitsOf = [&](ScalarType type) {
    return type.isPointer ? program.pointerBits : type.bits;
  };
  return bitsOf(narrow) <= bitsOf(wide);
}

ExprId ExprBuilder::convert(ExprId value, ScalarType type) {
  const Expr &expr = program[value];
  if (expr.type == type)
    return value;
  if (expr.op == Op::Constant)
    return constant(expr.value, type);
  if (expr.op == Op::Convert && typeOf(expr.left) == type &&
      holdsAllOf(expr.type, type))
    return expr.left;
  return program.intern({Op::Convert, type, value});
}

ExprId ExprBuilder::binary(Op op, ExprId left, ExprId right) {
  const ScalarType type = typeOf(left);
  const ScalarType result = isComparison(op) ? ScalarType::boolean() : type;
  right = convert(right, type);
  if (op == Op::Equal && constantValue(left))
    std::swap(left, right);
  if (const auto b = constantValue(right)) {
    if (const auto a = constantValue(left))
      if (const auto folded = fold(op, *a, *b, type))
        return constant(*folded, result);
    if (isIdentity(op, *b))
      return left;
    if (op == Op::And && *b == 0)
      return right;
    if (op == Op::Equal && *b == 0 && isKnownAddress(left))
      return constant(0, result);
  }
  return program.intern({op, result, left, right});
}

ExprId ExprBuilder::binary(Op op, ExprId left, int64_t right) {
  return binary(op, left, constant(right, typeOf(left)));
}

ExprId ExprBuilder::advance(ExprId address, ExprId bytes) {
  address = convert(address, ScalarType::pointer());
  bytes = convert(bytes, ScalarType::offset());
  const Expr &base = program[address];
  if (const auto distance = constantValue(bytes)) {
    if (*distance == 0)
      return address;
    if (base.op == Op::Constant)
      return binary(Op::Add, address, *distance);
    if (base.op == Op::Add && constantValue(base.right))
      return advance(base.left, binary(Op::Add, base.right, bytes));
  }
  return program.intern({Op::Add, ScalarType::pointer(), address, bytes});
}

ExprId ExprBuilder::advance(ExprId address, int64_t bytes) {
  return advance(address, offset(bytes));
}

ExprId ExprBuilder::opaque(const std::string &name, ScalarType type,
                           ExprId left, ExprId right) {
  const int64_t number = program.opaqueNumber(name);
  return program.intern({Op::Opaque, type, left, right, number});
}

ExprId ExprBuilder::withoutWidening(ExprId value) const {
  while (program[value].op == Op::Convert &&
         holdsAllOf(typeOf(value), typeOf(program[value].left)))
    value = program[value].left;
  return value;
}

/// A function may be weak, so only a variable's address is known to be there.
bool ExprBuilder::isKnownAddress(ExprId value) const {
  const Expr &expr = program[value];
  return expr.op == Op::VariableAddress &&
         (program[expr.cell()].kind == Cell::Local ||
          program[expr.cell()].isConstant);
}

Truth ExprBuilder::test(ExprId value) {
  bool holds = true;
  for (;;) {
    value = withoutWidening(value);
    const Expr &expr = program[value];
    if (expr.op == Op::Less)
      return {value, holds};
    if (expr.op != Op::Equal)
      return {binary(Op::Equal, value, 0), !holds};
    const auto other = constantValue(expr.right);
    const bool isTruth =
        typeOf(withoutWidening(expr.left)) == ScalarType::boolean();
    if (other == 0)
      holds = !holds;
    else if (other != 1 || !isTruth)
      return {value, holds};
    value = expr.left;
  }
}

ExprId ExprBuilder::asValue(Truth test) {
  if (test.holds)
    return test.condition;
  const Expr &expr = program[test.condition];
  if (expr.op == Op::Equal && typeOf(expr.left) == ScalarType::boolean() &&
      constantValue(expr.right) == 0)
    return expr.left;
  return binary(Op::Equal, test.condition, 0);
}

ExprId ExprBuilder::isTrue(ExprId value) { return asValue(test(value)); }

ExprId ExprBuilder::isFalse(ExprId value) {
  const Truth truth = test(value);
  return asValue({truth.condition, !truth.holds});
}

std::optional<int64_t> ExprBuilder::constantValue(ExprId value) const {
  const Expr &expr = program[value];
  return expr.op == Op::Constant ? std::optional(expr.value) : std::nullopt;
}

} // namespace pathverify
