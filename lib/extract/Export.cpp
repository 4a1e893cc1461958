#include "extract/Export.h"

#include "bind/Declarations.h"
#include "bind/Markers.h"
#include "bind/Traits.h"
#include "extract/Startup.h"
#include "extract/StatementWalk.h"
#include "store/BodyOutline.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace pathverify {
namespace {

std::vector<FunctionId> without(std::vector<FunctionId> all,
                                llvm::ArrayRef<FunctionId> sorted) {
  std::erase_if(all,
                [&](FunctionId id) { return llvm::binary_search(sorted, id); });
  return all;
}

/// The function of this file that `alias` is another name for, if any.
const FunctionDecl *aliasedBy(const FunctionDecl &alias, Export &out) {
  const auto *attribute = alias.getMostRecentDecl()->getAttr<AliasAttr>();
  if (attribute)
    for (const FunctionDecl *target : out.unit.survey.definitions())
      if (target->getNameAsString() == attribute->getAliasee() ||
          out.symbols.of(*target) == attribute->getAliasee())
        return target;
  return nullptr;
}

class Exporter {
public:
  explicit Exporter(Unit &unit) : unit(unit), program(unit.program), out(unit) {
    unit.holders.emplace(program, out.numbering);
    unit.survey.run(unit.context, unit.binder);
    out.numbering.marks = unit.hierarchy.markCell();
    startup = startupOf(unit);
  }

  FileModel run(const MacroLog &macros, const RuleSet &rules) {
    addDefinitions();
    addDeclarations();
    for (const ValueDecl *holder : unit.survey.pointers().changedHolders())
      unit.holders->indexOf(*holder);
    while (exportNext())
      ;
    exportRules(out, macros, rules, model);
    model.pointerBits = program.pointerBits;
    model.isBigEndian = program.isBigEndian;
    model.files = out.numbering.files;
    llvm::append_range(model.opaqueNames,
                       llvm::make_second_range(unit.program.opaqueNames));
    return std::move(model);
  }

private:
  void addDefinitions() {
    for (const FunctionDecl *function : unit.survey.definitions()) {
      // One that is inline matters only where it is used.
      const bool hasSymbol =
          function->isExternallyVisible() &&
          out.symbols.definednessOf(*function) != Definedness::Inline;
      if (hasSymbol || unit.survey.unseenCodeMayCall(*function) ||
          unit.binder.isEntry(*function))
        out.indexOf(*function);
    }
    for (const FunctionDecl *function : unit.survey.definitions())
      walkStatements(*function, [&](const Stmt &statement) {
        if (const auto *call = dyn_cast<CallExpr>(&statement))
          notePassedLocks(*call);
      });
    for (const VarDecl *variable : unit.survey.globals())
      addGlobal(*variable);
    for (const FunctionDecl *function : startup.functions)
      out.indexOf(*function);
    for (const CellId cell : startup.changed)
      out.numbering.cells.indexOf(cell);
    for (const Extent phase : {Extent::Startup, Extent::Shutdown})
      if (const FunctionId own = ownPhase(unit, phase))
        out.numbering.functions.indexOf(own);
  }

  void addGlobal(const VarDecl &variable) {
    if (!isShared(variable) ||
        out.symbols.definednessOf(variable) <= Definedness::Inline)
      return;
    out.numbering.cells.indexOf(unit.globals.cellOf(variable));
    if (unit.binder.traitsOf(variable) != 0)
      unit.holders->indexOf(variable);
  }

  /// Those of which this file says something, although it may never call them.
  void addDeclarations() {
    binding::walkDeclarations(unit.context, [&](const Decl &decl) {
      if (isSystemOrBuiltIn(decl))
        return binding::Walk::Skip;
      if (decl.isTemplated() || decl.isInvalidDecl())
        return binding::Walk::Enter;
      if (const auto *function = dyn_cast<FunctionDecl>(&decl);
          function && isSpokenOf(*function))
        out.indexOf(*function);
      else if (const auto *field = dyn_cast<FieldDecl>(&decl);
               field && unit.binder.mayGetTraits(*field) &&
               unit.binder.traitsOf(*field) != 0)
        unit.holders->indexOf(*field);
      return binding::Walk::Enter;
    });
  }

  bool isSpokenOf(const FunctionDecl &function) const {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    return (method && method->size_overridden_methods() != 0) ||
           function.hasAttr<AliasAttr>() || unit.survey.isHandedOut(function) ||
           !binding::markersOn(function).empty();
  }

  void notePassedLocks(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || isa<CXXOperatorCallExpr>(call))
      return;
    if (const FunctionDecl *definition = callee->getDefinition())
      callee = definition;
    for (const auto [parameter, argument] :
         llvm::zip(callee->parameters(), call.arguments()))
      if (const ValueDecl *given = binding::declarationOf(argument);
          given && unit.binder.mayGetTraits(*parameter)) {
        const uint32_t receiver = unit.holders->indexOf(*parameter);
        passedTo[unit.holders->indexOf(*given)].insert(receiver);
      }
  }

  /// Exporting one thing gives indices to others.
  bool exportNext() {
    const Numbering &numbered = out.numbering;
    if (model.functions.size() < numbered.functions.size()) {
      model.functions.push_back(
          exportFunction(numbered.functions[model.functions.size()]));
    } else if (model.cells.size() < numbered.cells.size()) {
      const CellId cell = numbered.cells[model.cells.size()];
      model.cells.push_back(exportCell(out, cell));
      model.cells.back().changesBeforeMain = startup.changed.contains(cell);
    } else if (model.types.size() < numbered.types.size()) {
      model.types.push_back(
          exportType(out, numbered.types[model.types.size()]));
    } else if (model.holders.size() < unit.holders->all.size()) {
      model.holders.push_back(
          exportHolder(*unit.holders->all[model.holders.size()]));
    } else {
      return false;
    }
    return true;
  }

  StoredFunction exportFunction(FunctionId id) {
    StoredFunction stored{.function = program[id]};
    if (const Functions::Origin origin = unit.functions.originOf(id);
        origin.decl)
      describeDeclared(origin, stored);
    else
      stored.forms = unit.binder.formsOfEmit(id);
    if (stored.function.isPhase && !stored.function.hasBody)
      stored.symbol = id == wholePhase(unit, Extent::Startup) ? StartupSymbol
                                                              : ShutdownSymbol;
    if (!stored.function.hasBody)
      stored.function.span = {};
    stored.declaration = encode(stored.function, program, out.numbering);
    if (stored.function.hasBody)
      stored.definition = encode(definitionOf(id), program, out.numbering);
    return stored;
  }

  Definition definitionOf(FunctionId id) {
    Definition definition{program.body(id), program.outline(id)};
    const Outline shown = outlineOf(program, definition.body);
    Outline &hidden = definition.hidden;
    hidden.callees = without(hidden.callees, shown.callees);
    hidden.mentions = without(hidden.mentions, shown.mentions);
    return definition;
  }

  void describeDeclared(const Functions::Origin &origin,
                        StoredFunction &stored) {
    const FunctionDecl &decl = *origin.decl;
    stored.symbol = out.symbols.of(decl, origin.extent);
    // Linking decides whether a weak body is the one that runs.
    stored.function.hasBody |= decl.doesThisDeclarationHaveABody() &&
                               decl.getMostRecentDecl()->isWeak();
    stored.function.hasBody &= !decl.isMultiVersion();
    if (const FunctionDecl *target = aliasedBy(decl, out))
      stored.aliasOf = out.indexOf(*target);
    const bool isMadeUp = origin.extent != Extent::WholeObject &&
                          origin.extent != Extent::BasePart;
    if (stored.function.hasBody || stored.aliasOf)
      stored.definedness =
          isMadeUp ? Definedness::Inline : out.symbols.definednessOf(decl);
    stored.isStartup = origin.extent == Extent::Startup;
    stored.isShutdown = origin.extent == Extent::Shutdown;
    if (isMadeUp)
      return;
    stored.forms = unit.binder.formsOf(decl, isAggregate(decl.getReturnType()));
    stored.runsBeforeMain = startup.functions.contains(&decl);
    if (origin.extent == Extent::WholeObject)
      describeCallers(decl, stored);
  }

  void describeCallers(const FunctionDecl &decl, StoredFunction &stored) {
    if (const auto *method = dyn_cast<CXXMethodDecl>(&decl))
      for (const CXXMethodDecl *base : method->overridden_methods())
        stored.overridden.push_back(
            {out.indexOf(*base),
             binding::offsetOfBase(*method->getParent(), *base->getParent())});
    stored.isPureVirtual = decl.isPureVirtual();
    if (isSystemOrBuiltIn(decl))
      return;
    stored.isMain = isMain(decl);
    stored.isEntry = unit.binder.isEntry(decl);
    stored.isHandedOut = unit.survey.isHandedOut(decl);
    if (!stored.function.hasBody)
      return;
    stored.isCallable = unit.survey.unseenCodeMayCall(decl);
    stored.signature = program.source().signature(unit.functions.idOf(decl));
  }

  StoredHolder exportHolder(const ValueDecl &holder) {
    StoredHolder stored{
        .traits = unit.binder.traitsOf(holder),
        .passedTo = passedTo[unit.holders->indexOf(holder)].takeVector()};
    if (!isShared(holder))
      return stored;
    if (const auto *parameter = dyn_cast<ParmVarDecl>(&holder)) {
      stored.symbol =
          out.symbols.of(*cast<FunctionDecl>(holder.getDeclContext()));
      stored.parameter = parameter->getFunctionScopeIndex();
    } else if (const auto *field = dyn_cast<FieldDecl>(&holder)) {
      stored.symbol = out.symbols.of(*field);
    } else {
      stored.symbol = out.symbols.of(cast<VarDecl>(holder));
    }
    const Targets targets = unit.survey.pointers().storedIn(holder);
    for (const FunctionDecl *function : targets.functions)
      stored.functions.push_back(
          out.numbering.functions.indexOf(unit.functions.pointerTo(*function)));
    for (const ValueDecl *source : targets.shared)
      stored.holders.push_back(unit.holders->indexOf(*source));
    stored.hasUnknownSource = targets.hasUnknownSource;
    return stored;
  }

  Unit &unit;
  Program &program;
  Export out;
  Startup startup;
  /// By the indices of holders.
  std::map<uint32_t, llvm::SetVector<uint32_t, std::vector<uint32_t>>> passedTo;
  FileModel model;
};

} // namespace

FileModel exportUnit(Unit &unit, const MacroLog &macros, const RuleSet &rules) {
  return Exporter(unit).run(macros, rules);
}

} // namespace pathverify
