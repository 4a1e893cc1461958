#include "extract/AccessPath.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

using namespace clang;

static std::string pathOfMember(const MemberExpr &member) {
  std::string name = member.getMemberDecl()->getNameAsString();
  const MemberExpr *named = &member;
  // An anonymous structure or union is not written.
  for (const MemberExpr *outer;
       (outer = dyn_cast<MemberExpr>(named->getBase()->IgnoreParenCasts())) &&
       outer->getMemberDecl()->getDeclName().isEmpty();)
    named = outer;
  if (isa<CXXThisExpr>(named->getBase()->IgnoreParenCasts()))
    return name;
  const std::string base = accessPath(*named->getBase());
  if (base.empty())
    return {};
  if (base.starts_with('&'))
    return base.substr(1) + "." + name;
  return base + (named->isArrow() ? "->" : ".") + name;
}

std::string accessPath(const clang::Expr &expression) {
  const clang::Expr *expr = expression.IgnoreParenCasts();
  if (const auto *name = dyn_cast<DeclRefExpr>(expr))
    return name->getDecl()->getNameAsString();
  if (const auto *number = dyn_cast<IntegerLiteral>(expr))
    return llvm::toString(number->getValue(), 10, false);
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return pathOfMember(*member);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr)) {
    const std::string array = accessPath(*element->getBase());
    const std::string index = accessPath(*element->getIdx());
    return array.empty() || index.empty() ? "" : array + "[" + index + "]";
  }
  const auto *unary = dyn_cast<UnaryOperator>(expr);
  const std::string operand = unary && unary->getOpcode() == UO_AddrOf
                                  ? accessPath(*unary->getSubExpr())
                                  : "";
  return operand.empty() ? operand : "&" + operand;
}

} // namespace pathverify
