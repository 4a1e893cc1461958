#include "transfer/Floats.h"

#include <bit>
#include <cmath>

namespace pathverify {

/// Every floating-point type has all the whole numbers up to this.
constexpr int64_t MaxWholeFloat = int64_t{1} << 24U;
constexpr uint8_t FloatBits = 32, DoubleBits = 64;

static bool isFloatType(llvm::StringRef name) {
  return name == "float" || name == "double";
}

/// Only for a small whole number that is not negative.
static std::optional<int64_t> fromFloat(const Term &term) {
  if (term.type.bits != FloatBits && term.type.bits != DoubleBits)
    return std::nullopt;
  const double number =
      term.type.bits == FloatBits
          ? std::bit_cast<float>(static_cast<uint32_t>(term.value))
          : std::bit_cast<double>(term.value);
  if (std::signbit(number) || std::isnan(number) || number > MaxWholeFloat ||
      number != std::floor(number))
    return std::nullopt;
  return static_cast<int64_t>(number);
}

static TermId toFloat(Terms &terms, int64_t number, ScalarType type) {
  if (number < 0 || number > MaxWholeFloat)
    return {};
  return terms.constant(
      type.bits == FloatBits
          ? std::bit_cast<uint32_t>(static_cast<float>(number))
          : std::bit_cast<int64_t>(static_cast<double>(number)),
      type);
}

static TermId foldUnary(Terms &terms, llvm::StringRef name, const Term &operand,
                        ScalarType type) {
  const auto [from, to] = name.split(" to ");
  const bool isRounding = name == "__builtin_ceil" || name == "__builtin_ceilf";
  const auto isInteger = [](llvm::StringRef typeName) {
    return typeName.ends_with("int") || typeName.ends_with("long");
  };
  if (isInteger(from))
    return isFloatType(to) ? toFloat(terms, operand.value, type) : TermId();
  const auto number = fromFloat(operand);
  if (!number || !(isRounding || isFloatType(from)))
    return {};
  if (isRounding || isFloatType(to))
    return toFloat(terms, *number, type);
  return isInteger(to) ? terms.constant(*number, type) : TermId();
}

static TermId foldBinary(Terms &terms, llvm::StringRef name, int64_t left,
                         int64_t right, ScalarType type) {
  if (name == "<")
    return terms.truth(left < right);
  if (name == "*")
    return toFloat(terms, left * right, type);
  if (name == "/" && right != 0 && left % right == 0)
    return toFloat(terms, left / right, type);
  return {};
}

TermId foldFloats(Run &run, const Expr &expr, TermId left, TermId right) {
  Terms &terms = run.terms;
  const Program &program = run.program;
  if (!run.inlinesCalls || !terms.constantValue(left) ||
      (right && !terms.constantValue(right)))
    return {};
  const auto name = program.opaqueNames.find(expr.value);
  if (name == program.opaqueNames.end())
    return {};
  if (!right)
    return foldUnary(terms, name->second, terms[left], expr.type);
  const auto first = fromFloat(terms[left]);
  const auto second = fromFloat(terms[right]);
  return first && second
             ? foldBinary(terms, name->second, *first, *second, expr.type)
             : TermId();
}

} // namespace pathverify
