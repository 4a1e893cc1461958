#include "bind/Names.h"
#include "extract/Export.h"
#include "extract/StatementWalk.h"
#include "clang/Basic/SourceManager.h"
#include <set>

using namespace clang;

namespace pathverify {

using Names = std::set<std::string>;

static void addNames(const Condition &condition, Names &names) {
  if (condition.kind == Condition::Name)
    names.insert(condition.name);
  for (const Condition &operand : condition.operands)
    addNames(operand, names);
}

static void addNames(llvm::ArrayRef<CallPattern> patterns, Names &names) {
  for (const CallPattern &pattern : patterns) {
    for (const ArgumentPattern &argument : pattern.arguments)
      if (argument.kind == ArgumentPattern::Name)
        names.insert(argument.name);
    for (const auto *condition : {&pattern.condition, &pattern.times})
      if (*condition)
        addNames(**condition, names);
  }
}

/// Those that may be constants of the program.
static Names namesIn(const RuleSet &rules) {
  Names names;
  for (const Protocol &protocol : rules.protocols) {
    for (const Event &event : protocol.events)
      addNames(event.patterns, names);
    addNames(protocol.borrowers, names);
    addNames(protocol.takers, names);
    addNames(protocol.links, names);
    if (protocol.ignore)
      addNames(*protocol.ignore, names);
  }
  return names;
}

static void addFunctionFields(const Unit &unit, Names &names) {
  llvm::DenseSet<const FieldDecl *> seen;
  const binding::FieldNames fieldNames;
  for (const FunctionDecl *function : unit.survey.definitions())
    walkStatements(*function, [&](const Stmt &statement) {
      const auto *member = dyn_cast<MemberExpr>(&statement);
      const auto *field =
          member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
      if (field && holdsFunctions(field->getType()) &&
          seen.insert(field).second)
        for (const std::string &name : fieldNames.of(*field))
          names.insert(name);
    });
}

static Names dissolvedNames(const Export &out, const MacroLog &macros) {
  const Unit &unit = out.unit;
  Names names;
  llvm::DenseSet<const IdentifierInfo *> seen;
  for (const MacroLog::Expansion &expansion : macros.expansions())
    if (!seen.contains(expansion.name) &&
        !unit.context.getSourceManager().isInSystemHeader(
            expansion.range.getBegin()) &&
        seen.insert(expansion.name).second)
      names.insert(expansion.name->getName().str());
  addFunctionFields(unit, names);
  for (const auto &[id, origin] : unit.functions.allOrigins())
    if (!out.numbering.functions.contains(id) &&
        (origin.decl->getBuiltinID() != 0 || origin.decl->isTrivial()))
      names.insert(binding::qualifiedNameOf(*origin.decl));
  return names;
}

void exportRules(Export &out, const MacroLog &macros, const RuleSet &rules,
                 FileModel &model) {
  model.rules = rules.texts;
  for (const Protocol &protocol : rules.protocols) {
    StoredProtocol &stored = model.protocols.emplace_back(protocol.name);
    for (const Event &event : protocol.events)
      stored.events.push_back(event.name);
  }
  for (const Trait &trait : rules.traits)
    model.traits.push_back(trait.name);
  for (const std::string &name : namesIn(rules))
    if (const auto constant = out.unit.binder.constant(name))
      model.constants.push_back({name, *constant});
  llvm::append_range(model.dissolvedNames, dissolvedNames(out, macros));
}

} // namespace pathverify
