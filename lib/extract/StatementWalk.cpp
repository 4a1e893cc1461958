#include "extract/StatementWalk.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace pathverify {

using Pending = llvm::SmallVector<const Stmt *, 64>;

/// What runs as part of `statement` without being a child of it.
static void addHiddenParts(const Stmt &statement, Pending &pending) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&statement))
    pending.push_back(argument->getExpr());
  else if (const auto *init = dyn_cast<CXXDefaultInitExpr>(&statement))
    pending.push_back(init->getExpr());
  else if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    if (const auto *binding = dyn_cast<BindingDecl>(name->getDecl()))
      pending.push_back(binding->getBinding());
  } else if (const auto *list = dyn_cast<InitListExpr>(&statement))
    pending.push_back(list->getArrayFiller());
  else if (const auto *conversion = dyn_cast<ExplicitCastExpr>(&statement))
    forEachBound(conversion->getType(),
                 [&](const Stmt &bound) { pending.push_back(&bound); });
  else if (const auto *parens = dyn_cast<CXXParenListInitExpr>(&statement))
    pending.push_back(parens->getArrayFiller());
  else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(&statement))
    pending.push_back(loop->getCommonExpr()->getSourceExpr());
  else if (const auto *region = dyn_cast<CapturedStmt>(&statement))
    pending.push_back(region->getCapturedStmt());
  else if (const auto *block = dyn_cast<BlockExpr>(&statement))
    pending.push_back(block->getBody());
  else if (const auto *handler = dyn_cast<CXXCatchStmt>(&statement);
           handler && handler->getExceptionDecl())
    pending.push_back(handler->getExceptionDecl()->getInit());
  else if (const auto *declarations = dyn_cast<DeclStmt>(&statement))
    for (const Decl *decl : declarations->decls())
      if (const auto *whole = dyn_cast<DecompositionDecl>(decl))
        for (const BindingDecl *binding : whole->bindings())
          if (binding->getBinding() && binding->getHoldingVar())
            pending.push_back(binding->getHoldingVar()->getInit());
}

static void addParts(const Stmt &statement, Pending &pending) {
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement);
      isa<CXXNoexceptExpr>(statement) ||
      (size && !size->getTypeOfArgument()->isVariableArrayType()))
    return;
  if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
    llvm::append_range(pending, lambda->capture_inits());
  } else if (const auto *choice = dyn_cast<GenericSelectionExpr>(&statement)) {
    pending.push_back(choice->getResultExpr());
  } else {
    for (const Stmt *child : statement.children())
      pending.push_back(child);
    addHiddenParts(statement, pending);
  }
}

void forEachBound(QualType type, StatementVisitor visit) {
  while (!type.isNull() && type->isVariablyModifiedType() &&
         !type->getAs<TypedefType>()) {
    const ArrayType *array = type->getAsArrayTypeUnsafe();
    if (const auto *variable = dyn_cast_or_null<VariableArrayType>(array);
        variable && variable->getSizeExpr())
      visit(*variable->getSizeExpr());
    type = array ? array->getElementType() : type->getPointeeType();
  }
}

void walkStatements(const Stmt *root, StatementVisitor visit) {
  for (Pending pending{root}; !pending.empty();) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    visit(*statement);
    const size_t first = pending.size();
    addParts(*statement, pending);
    std::reverse(pending.begin() + first, pending.end());
  }
}

void walkStatements(const FunctionDecl &function, StatementVisitor visit) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      walkStatements(initialiser->getInit(), visit);
  for (const ParmVarDecl *parameter : function.parameters())
    forEachBound(parameter->getOriginalType(),
                 [&](const Stmt &bound) { walkStatements(&bound, visit); });
  walkStatements(function.getBody(), visit);
}

} // namespace pathverify
