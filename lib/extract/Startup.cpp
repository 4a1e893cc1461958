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

const FunctionDecl *exitHandlerOf(Unit &unit, const CallExpr &call) {
  if (unit.program[unit.functions.idOf(*call.getDirectCallee())].loweredAs !=
      Role::RunsAtExit)
    return nullptr;
  const clang::Expr *given = call.getArg(0)->IgnoreParenImpCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(given))
    given = unary->getSubExpr()->IgnoreParenImpCasts();
  const auto *handler = dyn_cast_or_null<FunctionDecl>(namedBy(*given));
  return handler && handler->getNumParams() == 0 ? handler : nullptr;
}

static bool hasPhase(Unit &unit, Extent phase) {
  const Survey &survey = unit.survey;
  const auto hasAttribute = [&](const FunctionDecl *function) {
    return phase == Extent::Startup ? function->hasAttr<ConstructorAttr>()
                                    : function->hasAttr<DestructorAttr>();
  };
  if (llvm::any_of(survey.definitions(), hasAttribute))
    return true;
  if (phase == Extent::Startup)
    return llvm::any_of(survey.globals(), [](const VarDecl *variable) {
      return isInitialisedAtRunTime(*variable);
    });
  return !survey.destroyedStatics().empty() ||
         llvm::any_of(survey.handOvers(), [&](const CallExpr *call) {
           return exitHandlerOf(unit, *call);
         });
}

static StringRef nameOf(Extent phase) {
  return phase == Extent::Startup ? "static initialisers" : "exit handlers";
}

FunctionId ownPhase(Unit &unit, Extent phase) {
  const auto [known, isNew] = unit.phases.try_emplace(phase);
  if (isNew && hasPhase(unit, phase))
    known->second = unit.functions.idOf(
        makeUpFunction(unit.context, nameOf(phase), {}), phase);
  return known->second;
}

FunctionId wholePhase(Unit &unit, Extent phase) {
  return unit.holders ? unit.functions.marker({.name = nameOf(phase).str(),
                                               .inSystemHeader = true,
                                               .isPhase = true})
                      : ownPhase(unit, phase);
}

} // namespace pathverify
