#include "bind/Patterns.h"

#include "bind/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace pathverify::binding {

/// A user may name a method by an alias of its class, or by a class that only
/// inherits it. Which objects are of that class is not followed.
static void addByClass(NameIndex<Clause> &calls, Clause clause,
                       const ASTContext &context) {
  const NamePattern &name = clause.pattern->name;
  auto [owner, method] = StringRef(name.text).rsplit("::");
  if (name.isGlob || method.empty() || isFromPack(name.position))
    return;
  const auto *type = dyn_cast_or_null<TypeDecl>(lookUp(owner, context));
  const auto *alias = dyn_cast_or_null<TypedefNameDecl>(type);
  const CXXRecordDecl *record =
      alias ? alias->getUnderlyingType()->getAsCXXRecordDecl()
            : dyn_cast_or_null<CXXRecordDecl>(type);
  if (!record || !record->hasDefinition())
    return;
  const auto add = [&](const CXXRecordDecl &maker, StringRef member) {
    calls.add({.text = qualifiedNameOf(maker) + "::" + member.str()}, clause);
  };
  const auto declares = [&](const CXXRecordDecl &some) {
    return llvm::any_of(some.decls(), [&](const Decl *member) {
      const FunctionDecl *function = member->getAsFunction();
      return function && function->getNameAsString() == method;
    });
  };
  if (alias && method.ltrim('~') == alias->getName())
    return add(*record, (method.starts_with("~") ? "~" : "") +
                            record->getNameAsString());
  if (alias)
    add(*record, method);
  if (!clause.protocol || clause.effect != Binding::Emits ||
      declares(*record->getDefinition()))
    return;
  clause.effect = Binding::Hides;
  record->forallBases([&](const CXXRecordDecl *base) {
    if (declares(*base))
      add(*base, method);
    return true;
  });
}

Patterns::Patterns(const RuleSet &rules, const ASTContext &context,
                   clang::Preprocessor &preprocessor)
    : calls(preprocessor), attributes(preprocessor), accesses(preprocessor),
      boundaries(preprocessor), roles(preprocessor), callRoles(preprocessor),
      entries(preprocessor) {
  const auto addProtocol = [&](ProtocolId id) {
    const Protocol &protocol = rules[id];
    const auto add = [&](const std::vector<CallPattern> &patterns,
                         Binding::Effect effect, EventId event) {
      for (const CallPattern &pattern : patterns) {
        (pattern.form == CallPattern::Form::Attribute ? attributes
         : pattern.form >= CallPattern::Form::Enters  ? boundaries
         : pattern.form >= CallPattern::Form::Reads   ? accesses
                                                      : calls)
            .add(pattern.name, {id, effect, event, &pattern});
        if (pattern.form == CallPattern::Form::Call)
          addByClass(calls, {id, effect, event, &pattern}, context);
      }
    };
    for (const auto [number, event] : llvm::enumerate(protocol.events))
      add(event.patterns, Binding::Emits, EventId(number));
    add(protocol.borrowers, Binding::Borrows, {});
    add(protocol.takers, Binding::Takes, {});
    add(protocol.links, Binding::Links, {});
  };
  for (size_t index = 0; index < rules.protocols.size(); ++index)
    addProtocol(ProtocolId(index));
  addProtocol(ProtocolId());
  for (const RoleRule &rule : rules.roles)
    roles.add(rule.name, &rule);
  for (const CallRole &rule : rules.callRoles)
    callRoles.add(rule.pattern.name, &rule);
  for (const NamePattern &name : rules.entries)
    entries.add(name, &name);
}

static bool canMean(const NamePattern &name, const FunctionDecl &decl) {
  return !isFromPack(name.position) || mayBelongToLibrary(decl);
}

bool canMean(const CallPattern &pattern, const FunctionDecl &decl) {
  // Types no longer tell the library's `close` from the program's own.
  if (wantsUntyped(pattern) && isFromPack(pattern.name.position))
    return isDeclaredBySystem(decl);
  // Many programs have a `warn` or an `error` of their own.
  if (pattern.object == CallPattern::ObjectPlace::Stored &&
      pattern.stored.holder.empty() && isFromPack(pattern.name.position) &&
      decl.hasBody())
    return isDeclaredBySystem(decl);
  return canMean(pattern.name, decl);
}

static bool takesCallable(const FunctionDecl &decl) {
  const DeclarationName call =
      decl.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  return llvm::any_of(decl.parameters(), [&](const ParmVarDecl *parameter) {
    const QualType type = parameter->getType().getNonReferenceType();
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    return type->isFunctionPointerType() ||
           (record && record->hasDefinition() &&
            !record->getDefinition()->lookup(call).empty());
  });
}

bool canMean(Role role, const NamePattern &name, const FunctionDecl &decl) {
  // A wait with a predicate runs that, and then calls the plain wait.
  if (role == Role::Waits && isFromPack(name.position) && decl.hasBody() &&
      takesCallable(decl))
    return false;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl);
      constructor && role == Role::StartsThread && isFromPack(name.position) &&
      (constructor->isDefaultConstructor() ||
       constructor->isCopyOrMoveConstructor()))
    return false;
  // Ending paths by mistake would prove too much, so it takes more evidence.
  if ((role == Role::NoReturn || role == Role::Exits) &&
      isFromPack(name.position))
    return isDeclaredBySystem(decl) || decl.getBuiltinID() != 0;
  return canMean(name, decl);
}

} // namespace pathverify::binding
