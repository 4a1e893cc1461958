#include "bind/Names.h"

#include "bind/Declarations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace pathverify::binding {
namespace {

using FunctionNames = llvm::SmallVector<FunctionName, 2>;

std::string ownNameOf(const NamedDecl &decl) {
  if (const IdentifierInfo *identifier = decl.getIdentifier())
    return identifier->getName().str();
  if (const auto *tag = dyn_cast<TagDecl>(&decl)) {
    const TypedefNameDecl *alias = tag->getTypedefNameForAnonDecl();
    return alias ? alias->getName().str() : "";
  }
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
    return ownNameOf(*constructor->getParent());
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&decl))
    return "~" + ownNameOf(*destructor->getParent());
  return decl.getNameAsString();
}

const DeclContext *scopeOf(const NamedDecl *decl) {
  if (const auto *alias = dyn_cast_or_null<NamespaceAliasDecl>(decl))
    return alias->getNamespace();
  if (const auto *alias = dyn_cast_or_null<TypedefNameDecl>(decl))
    decl = alias->getUnderlyingType()->getAsTagDecl();
  if (const auto *tag = dyn_cast_or_null<TagDecl>(decl))
    return tag->getDefinition();
  return dyn_cast_or_null<NamespaceDecl>(decl);
}

const NamedDecl *lookUpIn(const DeclContext &scope, DeclarationName name) {
  const NamedDecl *best = nullptr;
  // In C a tag may share its name with a value, which is what the name means.
  for (const NamedDecl *found : scope.lookup(name))
    if (!best || isa<TagDecl>(best))
      best = found->getUnderlyingDecl();
  if (best || !scope.isFileContext())
    return best;
  // Unnamed namespaces are seen through directives like any other.
  for (const UsingDirectiveDecl *directive : scope.using_directives())
    if (directive->getNominatedNamespace()->isAnonymousNamespace())
      return lookUpIn(*directive->getNominatedNamespace(), name);
  return nullptr;
}

void addName(FunctionNames &names, FunctionName name) {
  if (llvm::none_of(names, [&](const FunctionName &other) {
        return other.text == name.text;
      }))
    names.push_back(std::move(name));
}

/// Strips, one at a time, what compilers and C libraries add to a name.
void addPlainForms(StringRef name, bool isLibrary, FunctionNames &names) {
  bool isFortified = false;
  const auto add = [&] { addName(names, {name.str(), nullptr, isFortified}); };
  add();
  if (name.consume_front("__builtin_"))
    add();
  if (name.starts_with("__isoc") && name.drop_front(2).contains('_')) {
    name = name.drop_front(2).split('_').second;
    add();
  } else if (name.starts_with("__") &&
             (name.consume_back("_chk") || name.consume_back("_2"))) {
    name = name.drop_front(2);
    isFortified = true;
    add();
  }
  // Elsewhere the digits are as likely to be the width of an integer.
  if ((isLibrary || isFortified) && name.consume_back("64"))
    add();
}

void addOverridden(const CXXMethodDecl &method, FunctionNames &names) {
  llvm::SmallVector<const CXXMethodDecl *> work{&method};
  llvm::SmallPtrSet<const CXXMethodDecl *, 4> seen;
  while (!work.empty())
    for (const CXXMethodDecl *base : work.pop_back_val()->overridden_methods())
      if (seen.insert(base).second) {
        addName(names, {qualifiedNameOf(*base), base});
        work.push_back(base);
      }
}

} // namespace

std::string qualifiedNameOf(const NamedDecl &decl) {
  std::string name = ownNameOf(decl);
  for (const DeclContext *scope = decl.getDeclContext(); scope;
       scope = scope->getParent()) {
    const auto *named = dyn_cast<NamedDecl>(scope);
    if (!named || scope->isInlineNamespace())
      continue;
    const std::string outer = ownNameOf(*named);
    if (!outer.empty())
      name.insert(0, outer + "::");
  }
  return name;
}

bool mayBeSpelled(StringRef name, const ASTContext &context) {
  return context.getExternalSource() ||
         context.Idents.find(name) != context.Idents.end();
}

const NamedDecl *lookUp(StringRef qualifiedName, const ASTContext &context) {
  const DeclContext *scope = context.getTranslationUnitDecl();
  const NamedDecl *decl = nullptr;
  qualifiedName.consume_front("::");
  for (const StringRef part : llvm::split(qualifiedName, "::")) {
    if (!scope || part.empty() || !mayBeSpelled(part, context))
      return nullptr;
    decl = lookUpIn(*scope, &context.Idents.get(part));
    scope = scopeOf(decl);
  }
  return decl;
}

FunctionNames namesOf(const FunctionDecl &decl) {
  FunctionNames names{{qualifiedNameOf(decl)}};
  if (const auto *method = dyn_cast<CXXMethodDecl>(&decl)) {
    // An overriding destructor goes on to call the one it overrides.
    if (!isa<CXXDestructorDecl>(method) || !method->isDefined())
      addOverridden(*method, names);
    return names;
  }
  if (decl.getIdentifier() && decl.isExternC())
    addPlainForms(decl.getName(),
                  decl.getName().ends_with("64") && isDeclaredBySystem(decl),
                  names);
  if (const auto *label = decl.getMostRecentDecl()->getAttr<AsmLabelAttr>())
    addPlainForms(label->getLabel(), isDeclaredBySystem(decl), names);
  return names;
}

llvm::SmallVector<std::string, 2> FieldNames::of(const FieldDecl &decl) const {
  const RecordDecl *record = decl.getParent();
  if (scanned.insert(record->getDeclContext()).second)
    for (const Decl *sibling : record->getDeclContext()->decls())
      if (const auto *alias = dyn_cast<TypedefNameDecl>(sibling))
        if (const RecordDecl *meant =
                alias->getUnderlyingType()->getAsRecordDecl();
            meant && meant->getDeclContext() == record->getDeclContext())
          aliases[meant].push_back(alias);
  llvm::SmallVector<std::string, 2> names{qualifiedNameOf(decl)};
  for (const TypedefNameDecl *alias : aliases.lookup(record))
    names.push_back(qualifiedNameOf(*alias) + "::" + decl.getName().str());
  return names;
}

bool isDeclaredBySystem(const FunctionDecl &decl) {
  return llvm::any_of(decl.redecls(), [](const FunctionDecl *declaration) {
    return isInSystemHeader(*declaration);
  });
}

bool mayBelongToLibrary(const FunctionDecl &decl) {
  if (decl.isExternC() || isDeclaredBySystem(decl) ||
      decl.isReplaceableGlobalAllocationFunction())
    return true;
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  // Libraries do have static inline functions, but in their headers.
  if (!decl.isExternallyVisible())
    return decl.isInlined() &&
           !sources.isInMainFile(decl.getFirstDecl()->getLocation());
  // What is left in the global namespace is a C++ overload of a C function.
  return !decl.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

} // namespace pathverify::binding
