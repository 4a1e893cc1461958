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

static void noteInitialisation(const Stmt &node, Initialisations &found) {
  const auto *builtIn = dyn_cast<BinaryOperator>(&node);
  const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&node);
  const auto *call = dyn_cast<CallExpr>(&node);
  if (builtIn && builtIn->getOpcode() == BO_Assign)
    found.assignments.emplace_back(builtIn->getLHS(), builtIn->getRHS());
  else if (overloaded && overloaded->getOperator() == OO_Equal)
    found.assignments.emplace_back(call->getArg(0), call->getArg(1));
  else if ((call && call->getDirectCallee()) || isa<CXXConstructExpr>(node))
    found.calls.push_back(cast<clang::Expr>(&node));
  else if (const auto *list = dyn_cast<InitListExpr>(&node))
    found.lists.push_back(list);
}

// This sees all of a file's code, for which a matcher is too slow.
void findInitialisations(const Stmt &code, Initialisations &found) {
  for (llvm::SmallVector<const Stmt *, 32> pending{&code}; !pending.empty();) {
    const Stmt *node = pending.pop_back_val();
    if (!node)
      continue;
    noteInitialisation(*node, found);
    const size_t waiting = pending.size();
    llvm::append_range(pending, node->children());
    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(node))
      pending.push_back(argument->getExpr());
    else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(node))
      pending.push_back(member->getExpr());
    else if (const auto *list = dyn_cast<InitListExpr>(node))
      pending.push_back(list->getArrayFiller());
    else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(node))
      pending.push_back(loop->getCommonExpr()->getSourceExpr());
    std::reverse(pending.begin() + waiting, pending.end());
  }
}

} // namespace pathverify::binding
