#include "extract/Startup.h"

#include "extract/StatementWalk.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace pathverify {

static const Decl *namedBy(const Stmt &statement) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
    return name->getDecl();
  if (const auto *member = dyn_cast<MemberExpr>(&statement))
    return member->getMemberDecl();
  const auto *made = dyn_cast<CXXConstructExpr>(&statement);
  return made ? made->getConstructor() : nullptr;
}

Startup startupOf(Unit &unit) {
  llvm::SetVector<CellId> changed;
  llvm::SetVector<const FunctionDecl *> functions;
  const auto visit = [&](const Stmt &statement) {
    const Decl *named = namedBy(statement);
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(named)) {
      const FunctionDecl *definition = function->getDefinition();
      if (const FunctionDecl *found = definition ? definition : function;
          !isSystemOrBuiltIn(*found))
        functions.insert(found);
    } else if (const auto *variable = dyn_cast_or_null<VarDecl>(named);
               variable && variable->hasGlobalStorage()) {
      const CellId cell = unit.globals.cellOf(*variable);
      if (!unit.program[cell].isConstant)
        changed.insert(cell);
    }
  };
  for (const VarDecl *variable : unit.survey.globals())
    if (isInitialisedAtRunTime(*variable))
      walkStatements(variable->getInit(), visit);
  for (const FunctionDecl *function : unit.survey.definitions())
    if (function->hasAttr<ConstructorAttr>())
      functions.insert(function);
  // Visiting adds more.
  for (size_t next = 0; next < functions.size(); ++next)
    walkStatements(*functions[next], visit);
  return {std::move(changed), std::move(functions)};
}

} // namespace pathverify
