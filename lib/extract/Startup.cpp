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
  functions.set_union(listedFor(unit, Extent::Startup));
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

const ExitOrder &exitOrderOf(Unit &unit) {
  if (unit.exitOrder)
    return *unit.exitOrder;
  ExitOrder &order = unit.exitOrder.emplace();
  const auto addStatics = [&](bool areLocal, bool arePerThread) {
    for (const VarDecl *each : unit.survey.destroyedStatics())
      if (each->isStaticLocal() == areLocal &&
          (each->getTLSKind() != VarDecl::TLS_None) == arePerThread &&
          unit.functions.destructorOf(each->getType()))
        order.entries.emplace_back(each);
  };
  addStatics(false, false);
  const size_t globals = order.entries.size();
  addStatics(true, false);
  const size_t objects = order.entries.size();
  for (const CallExpr *call : unit.survey.handOvers())
    if (exitHandlerOf(unit, *call))
      order.entries.emplace_back(call);
  for (const auto [rank, entry] : llvm::enumerate(order.entries))
    order.ranks[entry] = rank;
  order.mayBeBroken =
      objects > 0 && order.entries.size() > std::max<size_t>(globals, 1);
  // A thread's objects go before all others, whenever they were made.
  addStatics(false, true);
  addStatics(true, true);
  return order;
}

std::vector<const FunctionDecl *> listedFor(Unit &unit, Extent phase) {
  std::vector<const FunctionDecl *> functions;
  for (const VarDecl *variable : unit.survey.globals()) {
    const auto *section = variable->getAttr<SectionAttr>();
    const StringRef name = section ? section->getName() : "";
    if (phase == Extent::Startup
            ? name.contains("init_array") || name.starts_with(".ctors")
            : name.contains("fini_array") || name.starts_with(".dtors"))
      walkStatements(variable->getInit(), [&](const Stmt &part) {
        if (const auto *function =
                dyn_cast_or_null<FunctionDecl>(namedBy(part)))
          functions.push_back(function);
      });
  }
  if (phase == Extent::Shutdown)
    std::ranges::reverse(functions);
  return functions;
}

bool isMadeAtFirstUse(const VarDecl &variable) {
  return variable.getTLSKind() == VarDecl::TLS_Dynamic &&
         !variable.isStaticLocal() && isInitialisedAtRunTime(variable);
}

static bool hasPhase(Unit &unit, Extent phase) {
  if (phase == Extent::ThreadStart)
    return true;
  const Survey &survey = unit.survey;
  const auto hasAttribute = [&](const FunctionDecl *function) {
    return phase == Extent::Startup ? function->hasAttr<ConstructorAttr>()
                                    : function->hasAttr<DestructorAttr>();
  };
  if (llvm::any_of(survey.definitions(), hasAttribute) ||
      !listedFor(unit, phase).empty())
    return true;
  if (phase == Extent::Startup)
    return llvm::any_of(survey.globals(), [](const VarDecl *variable) {
      return isInitialisedAtRunTime(*variable);
    });
  return !exitOrderOf(unit).entries.empty();
}

static StringRef nameOf(Extent phase) {
  return phase == Extent::Startup    ? "static initialisers"
         : phase == Extent::Shutdown ? "exit handlers"
                                     : "thread-local initialisers";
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
