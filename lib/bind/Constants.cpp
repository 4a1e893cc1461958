#include "bind/Constants.h"

#include "bind/Calculator.h"
#include "bind/MacroExpander.h"
#include "bind/Signatures.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace pathverify::binding {

Constant wrappedTo(ScalarType type, uint64_t value) {
  return {type.wrap(static_cast<int64_t>(value)), type};
}

bool holdsBitsOf(ScalarType type, int64_t value) {
  return type.bits > 1 &&
         (llvm::isIntN(type.bits, value) || llvm::isUIntN(type.bits, value));
}

ScalarType commonType(ScalarType left, ScalarType right) {
  if (left.isPointer || right.isPointer)
    return ScalarType::pointer();
  const ScalarType integer = ScalarType::integer();
  left = left.bits < integer.bits ? integer : left;
  right = right.bits < integer.bits ? integer : right;
  if (left.bits != right.bits)
    return left.bits > right.bits ? left : right;
  return left.isSigned ? right : left;
}

std::optional<Constant> constantOf(const clang::Expr &expr,
                                   const ASTContext &context) {
  clang::Expr::EvalResult result;
  if (expr.isValueDependent() || !expr.EvaluateAsInt(result, context))
    return std::nullopt;
  return wrappedTo(scalarTypeOf(expr.getType(), context),
                   result.Val.getInt().extOrTrunc(64).getZExtValue());
}

std::optional<Constant> Constants::find(StringRef name) {
  const auto [entry, isNew] = known.try_emplace(name);
  if (isNew)
    if (const std::optional<Words> words = expandName(name, preprocessor))
      entry->second = calculate(*words, context);
  return entry->second;
}

} // namespace pathverify::binding
