#include "bind/MacroEvents.h"

#include "bind/BindingExprs.h"
#include "bind/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify::binding {
namespace {

bool takesAddress(const Stmt &expansion, const clang::Expr &argument) {
  std::vector<const Stmt *> work{&expansion};
  while (!work.empty()) {
    const Stmt *statement = work.back();
    work.pop_back();
    const auto *unary = dyn_cast_or_null<UnaryOperator>(statement);
    if (unary && unary->getOpcode() == UO_AddrOf &&
        unary->getSubExpr()->IgnoreParens() == &argument)
      return true;
    if (statement)
      llvm::append_range(work, statement->children());
  }
  return false;
}

Parameter parameterFor(const clang::Expr *argument, unsigned number,
                       const Stmt &expansion, const ASTContext &context) {
  if (!argument)
    return {.argument = number, .type = ScalarType::offset()};
  QualType type = argument->getType();
  // The extractor passes these by address, as the macro would.
  if (type->isRecordType() ||
      (!type->isPointerType() && takesAddress(expansion, *argument)))
    type = context.getPointerType(type);
  return parameterOf(context.getAdjustedParameterType(type), number, context);
}

Signature signatureOfSite(const MacroSite &site, unsigned firstArgument,
                          const ASTContext &context) {
  Signature signature;
  for (const clang::Expr *argument : site.arguments)
    signature.parameters.push_back(
        parameterFor(argument, firstArgument++, *site.statement, context));
  if (const auto *value = dyn_cast<clang::Expr>(site.statement))
    signature.result = scalarTypeOf(value->getType(), context);
  return signature;
}

} // namespace

MacroEvents::MacroEvents(const ASTContext &context, const MacroLog &log,
                         const Patterns &patterns, PatternBinder &binder,
                         Program &program)
    : context(context), log(log), patterns(patterns), binder(binder),
      program(program) {
  llvm::DenseMap<const IdentifierInfo *, bool> isNamed;
  for (const MacroLog::Expansion &expansion : log.expansions()) {
    const auto [entry, isNew] = isNamed.try_emplace(expansion.name);
    const StringRef name = expansion.name->getName();
    if (isNew)
      entry->second = !patterns.calls.find(name).empty() || isNoReturn(name);
    if (entry->second)
      named.push_back(&expansion);
  }
}

bool MacroEvents::isNoReturn(StringRef name) const {
  return llvm::any_of(patterns.roles.find(name), [](const RoleRule *rule) {
    // A macro that shares its name with a library function speaks for itself.
    return rule->role == Role::NoReturn && !isFromPack(rule->name.position);
  });
}

void MacroEvents::enter(const Decl &decl) {
  if (named.empty() || !entered.insert(&decl).second)
    return;
  if (!sites)
    sites.emplace(log, named, context);
  for (const MacroSite &site : sites->in(decl))
    if (!onlyForwards(site) &&
        met.insert({site.expansion, site.statement}).second)
      bind(site);
}

const SourceEvent *MacroEvents::at(const Stmt &statement) {
  const auto found = events.find(&statement);
  if (found != events.end())
    return &found->second;
  return context.getExternalSource() ? lostAt(statement) : nullptr;
}

/// The log lacks what was expanded when a header was precompiled.
const SourceEvent *MacroEvents::lostAt(const Stmt &statement) {
  const SourceLocation first = statement.getBeginLoc();
  if (!first.isMacroID() || !log.lacks(first, context.getSourceManager()))
    return nullptr;
  for (const StringRef name : macrosBehind(first, context)) {
    const auto [entry, isNew] = lost.try_emplace(name);
    if (isNew) {
      Function function{.name = name.str()};
      for (const Clause &clause : patterns.calls.find(name))
        if (clause.protocol && clause.effect == Binding::Emits)
          function.bindings.push_back(
              {.protocol = clause.protocol, .event = clause.event});
      if (!function.bindings.empty() || isNoReturn(name))
        entry->second = {.function = program.add(std::move(function)),
                         .isLost = true};
    }
    if (entry->second.isLost)
      return &entry->second;
  }
  return nullptr;
}

/// A call of the function of the same name is better seen as just that.
bool MacroEvents::onlyForwards(const MacroSite &site) const {
  const auto *call = dyn_cast<CallExpr>(site.statement);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && site.otherStatements.empty() &&
         llvm::any_of(namesOf(*callee), [&](const FunctionName &name) {
           return name.text == site.expansion->name->getName() &&
                  (name.isFortified ||
                   call->getNumArgs() == site.arguments.size());
         });
}

SourceEvent &MacroEvents::eventFor(const Stmt &statement, StringRef name) {
  SourceEvent &event = events[&statement];
  if (!event.function)
    event.function = program.add(Function{.name = name.str()});
  return event;
}

void MacroEvents::bind(const MacroSite &site) {
  const StringRef name = site.expansion->name->getName();
  // A macro that is defined as another shares its statement.
  const Signature signature = signatureOfSite(
      site, events.lookup(site.statement).arguments.size(), context);
  std::vector<Binding> bindings;
  for (const Clause &clause : patterns.calls.find(name))
    if (llvm::none_of(site.users, [&](const MacroLog::Expansion *user) {
          return bound.contains({user, clause.protocol});
        }))
      binder.bind(clause, signature, true, bindings);
  if (isNoReturn(name))
    program[eventFor(*site.lastStatement, name).function].role = Role::NoReturn;
  if (bindings.empty())
    return;

  SourceEvent &event = eventFor(*site.statement, name);
  llvm::append_range(event.arguments, site.arguments);
  llvm::append_range(event.argumentCopies, site.argumentCopies);
  Function &function = program[event.function];
  function.resultType = signature.result;
  llvm::append_range(function.bindings, bindings);
  binder.normalise(function);

  for (const Stmt *other : site.otherStatements)
    llvm::append_range(eventFor(*other, name).argumentCopies,
                       site.argumentCopies);

  // An event that never happens keeps the calls in the other statements quiet.
  const ExprId never =
      BindingExprs(program).constant({0, ScalarType::boolean()});
  for (const Binding &binding : bindings)
    for (const Stmt *other : site.otherStatements) {
      Function &quiet = program[eventFor(*other, name).function];
      if (binding.protocol)
        quiet.bindings.push_back({.protocol = binding.protocol,
                                  .effect = Binding::Borrows,
                                  .condition = never});
      else
        quiet.operations.push_back(
            {.event = EventId(static_cast<size_t>(Sync::None))});
    }
  for (const Binding &binding : bindings)
    bound.insert({site.expansion, binding.protocol});
}

} // namespace pathverify::binding
