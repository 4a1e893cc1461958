#include "bind/WrittenCall.h"

#include "bind/Names.h"
#include "bind/Signatures.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace pathverify::binding {

static int64_t truth(bool holds) { return holds ? 1 : 0; }

static int64_t combine(Condition::Kind kind, int64_t left, int64_t right) {
  switch (kind) {
  case Condition::And:
    return truth(left != 0 && right != 0);
  case Condition::Or:
    return truth(left != 0 || right != 0);
  case Condition::Equal:
    return truth(left == right);
  case Condition::NotEqual:
    return truth(left != right);
  case Condition::Less:
    return truth(left < right);
  case Condition::LessEqual:
    return truth(left <= right);
  case Condition::Greater:
    return truth(left > right);
  case Condition::GreaterEqual:
    return truth(left >= right);
  case Condition::Add:
    return static_cast<int64_t>(static_cast<uint64_t>(left) + right);
  case Condition::Subtract:
    return static_cast<int64_t>(static_cast<uint64_t>(left) - right);
  default:
    return left & right;
  }
}

/// Whether the compiler cannot have checked what kind of handle it is.
static bool isUntyped(const clang::Expr &passed) {
  const QualType given = passed.IgnoreParenCasts()->getType();
  return given->isVoidPointerType() ||
         given->isPointerType() != passed.getType()->isPointerType();
}

static bool isGlobal(const clang::Expr *passed, StringRef name) {
  const auto *reference =
      passed ? dyn_cast<DeclRefExpr>(passed->IgnoreParenCasts()) : nullptr;
  const auto *variable =
      reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable && variable->isFileVarDecl() &&
         qualifiedNameOf(*variable) == name;
}

const clang::Expr *WrittenCall::argument(StringRef name) const {
  for (const auto [written, passed] : llvm::zip(pattern.arguments, arguments))
    if (written.kind == ArgumentPattern::Name
            ? written.name == name
            : written.kind == ArgumentPattern::Object && objectName == name)
      return passed;
  return nullptr;
}

std::optional<int64_t> WrittenCall::valueOf(const clang::Expr &passed) const {
  if (const auto number = constantOf(passed, context))
    return number->value;
  // A null pointer is a zero under its casts.
  const clang::Expr &core = *passed.IgnoreParenCasts();
  const auto number = constantOf(core, context);
  if (core.getType()->isNullPtrType() || (number && number->value == 0))
    return 0;
  return std::nullopt;
}

bool WrittenCall::hasArity() const {
  return pattern.acceptsMoreArguments
             ? arguments.size() >= pattern.arguments.size()
             : arguments.size() == pattern.arguments.size();
}

bool WrittenCall::fits(const std::optional<Condition> &condition) const {
  if (!hasArity())
    return false;
  for (const auto [written, passed] : llvm::zip(pattern.arguments, arguments)) {
    if (written.kind == ArgumentPattern::Integer &&
        valueOf(*passed) != written.value)
      return false;
    if (written.kind != ArgumentPattern::Name ||
        (condition && condition->mentions(written.name)))
      continue;
    const auto wanted = constants.find(written.name);
    if (!wanted || valueOf(*passed) != wanted->value)
      return false;
  }
  return true;
}

bool WrittenCall::mayFit(const std::optional<Condition> &condition) const {
  return hasArity() &&
         llvm::any_of(
             llvm::zip(pattern.arguments, arguments), [&](const auto &pair) {
               const auto &[written, passed] = pair;
               const bool isAsked =
                   written.kind == ArgumentPattern::Integer ||
                   (written.kind == ArgumentPattern::Name &&
                    ((condition && condition->mentions(written.name)) ||
                     constants.find(written.name)));
               return isAsked &&
                      passed->getType()->isIntegralOrEnumerationType() &&
                      !valueOf(*passed);
             });
}

bool WrittenCall::shows(const Condition &condition, Ask ask) const {
  return evaluate(condition, ask).value_or(0) != 0;
}

ScalarType WrittenCall::typeOf(const Condition &part) const {
  const clang::Expr *passed =
      part.kind == Condition::Name ? argument(part.name) : nullptr;
  return passed ? scalarTypeOf(passed->getType(), context) : ScalarType();
}

std::optional<int64_t> WrittenCall::evaluate(const Condition &condition,
                                             Ask ask) const {
  const clang::Expr *passed = argument(condition.name);
  switch (condition.kind) {
  case Condition::Integer:
    return condition.value;
  case Condition::Result:
    return std::nullopt;
  case Condition::HasTrait:
    return truth(ask && ask(condition));
  case Condition::IsUntyped:
    return truth(passed && isUntyped(*passed));
  case Condition::IsDefined:
    return truth(constants.find(condition.name).has_value());
  case Condition::Name: {
    if (passed)
      return valueOf(*passed);
    const auto constant = constants.find(condition.name);
    return constant ? std::optional(constant->value) : std::nullopt;
  }
  default:
    break;
  }
  if (ask && condition.kind == Condition::Equal &&
      condition.operands.front().kind == Condition::Result)
    return truth(ask(condition));
  if (condition.kind == Condition::Equal &&
      isGlobal(argument(condition.operands.front().name),
               condition.operands.back().name))
    return 1;
  const auto left = evaluate(condition.operands.front(), ask);
  if (condition.kind == Condition::Not)
    return left ? std::optional(truth(*left == 0)) : std::nullopt;
  const auto right = evaluate(condition.operands.back(), ask);
  // A call converts a constant to the type of its parameter.
  if (left && right &&
      (condition.kind == Condition::Equal ||
       condition.kind == Condition::NotEqual))
    for (const Condition &part : condition.operands)
      if (const ScalarType type = typeOf(part);
          holdsBitsOf(type, *left) && holdsBitsOf(type, *right))
        return combine(condition.kind, type.wrap(*left), type.wrap(*right));
  // The largest unsigned numbers are kept as negative ones.
  const auto isSize = [&](const Condition &part) {
    return typeOf(part) == ScalarType{64};
  };
  const bool isOrdering =
      llvm::is_contained({Condition::Less, Condition::LessEqual,
                          Condition::Greater, Condition::GreaterEqual},
                         condition.kind);
  if (left && right && isOrdering && llvm::any_of(condition.operands, isSize))
    return combine(condition.kind, *left ^ INT64_MIN, *right ^ INT64_MIN);
  if (left && right)
    return combine(condition.kind, *left, *right);
  const bool isSettled =
      condition.kind == Condition::Or && (left ? left : right).value_or(0) != 0;
  return isSettled ? std::optional<int64_t>(1) : std::nullopt;
}

} // namespace pathverify::binding
