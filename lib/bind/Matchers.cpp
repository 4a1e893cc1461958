#include "bind/Matchers.h"

#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/ASTMatchers/ASTMatchers.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace pathverify::binding {

std::vector<const Stmt *> findDiscardedStrings(const Stmt &code,
                                               ASTContext &context) {
  const auto marker =
      cStyleCastExpr(
          hasSourceExpression(sizeOfExpr(has(ignoringParens(stringLiteral())))))
          .bind("marker");
  std::vector<const Stmt *> found;
  for (const BoundNodes &nodes : match(findAll(marker), code, context))
    found.push_back(nodes.getNodeAs<Stmt>("marker"));
  return found;
}

void findInitialisations(const Stmt &code, ASTContext &context,
                         Initialisations &found) {
  const auto initialisation = expr(
      anyOf(binaryOperation(hasOperatorName("="), hasLHS(expr().bind("target")),
                            hasRHS(expr().bind("value"))),
            callExpr(callee(functionDecl())).bind("call"),
            cxxConstructExpr().bind("call"), initListExpr().bind("list")));
  for (const BoundNodes &nodes : match(findAll(initialisation), code, context))
    if (const auto *call = nodes.getNodeAs<clang::Expr>("call"))
      found.calls.push_back(call);
    else if (const auto *list = nodes.getNodeAs<clang::Expr>("list"))
      found.lists.push_back(list);
    else
      found.assignments.push_back({nodes.getNodeAs<clang::Expr>("target"),
                                   nodes.getNodeAs<clang::Expr>("value")});
}

} // namespace pathverify::binding
