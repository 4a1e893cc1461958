#include "extract/Symbols.h"

#include "extract/PointerTargets.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace pathverify {

/// An inline definition of C, which the compiler may use in place of the real
/// one. It may even call that, under the same symbol.
static bool isLocalStandIn(const FunctionDecl &function) {
  return function.doesThisDeclarationHaveABody() &&
         !function.isTemplateInstantiation() &&
         function.getASTContext().GetGVALinkageForFunction(&function) ==
             GVA_AvailableExternally;
}

std::string Symbols::of(const FunctionDecl &function, Extent extent) {
  if (!function.isExternallyVisible() || isLocalStandIn(function))
    return {};
  const std::string symbol = names.getName(function.getMostRecentDecl());
  return extent == Extent::WholeObject || symbol.empty()
             ? symbol
             : symbol + "#" + std::to_string(static_cast<unsigned>(extent));
}

std::string Symbols::of(const VarDecl &global) {
  return isShared(global) ? names.getName(&global) : "";
}

std::string Symbols::of(QualType type) {
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  if (isExternallyVisible(type->getLinkage()))
    types->mangleCanonicalTypeName(type, out);
  return symbol;
}

std::string Symbols::of(const CXXRecordDecl &record) {
  return of(context.getTypeDeclType(static_cast<const TypeDecl *>(&record)));
}

std::string Symbols::of(const FieldDecl &field) {
  const auto *instance =
      dyn_cast<ClassTemplateSpecializationDecl>(field.getParent());
  if (instance) {
    const std::string owner = of(*instance);
    return owner.empty() ? "" : owner + "." + field.getNameAsString();
  }
  // C has no nested names.
  const RecordDecl &owner = *field.getParent();
  const TypedefNameDecl *alias = owner.getTypedefNameForAnonDecl();
  return (alias ? alias->getNameAsString() : owner.getNameAsString()) + "." +
         field.getNameAsString();
}

std::string Symbols::of(Layout::FieldOrigin field) {
  const auto *owner = cast_or_null<CXXRecordDecl>(field.owner);
  // A file in C may see such a structure too, without its methods.
  const bool mayBeSeenFromC =
      !owner ||
      (owner->isStruct() && owner->isStandardLayout() &&
       owner->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
       !isa<ClassTemplateSpecializationDecl>(owner));
  return mayBeSeenFromC ? std::to_string(field.offset) : of(*owner);
}

static Definedness definednessFor(GVALinkage kind, bool isWeak) {
  if (isWeak)
    return Definedness::Weak;
  return kind == GVA_StrongExternal ? Definedness::Strong : Definedness::Inline;
}

Definedness Symbols::definednessOf(const FunctionDecl &definition) const {
  return definednessFor(context.GetGVALinkageForFunction(&definition),
                        definition.getMostRecentDecl()->isWeak());
}

Definedness Symbols::definednessOf(const VarDecl &global) const {
  const VarDecl::DefinitionKind kind = global.hasDefinition();
  if (kind == VarDecl::DeclarationOnly)
    return global.getAnyInitializer() ? Definedness::Inline
                                      : Definedness::Undefined;
  const VarDecl *definition = global.getDefinition();
  return definednessFor(
      context.GetGVALinkageForVariable(definition ? definition : &global),
      global.isWeak() || kind == VarDecl::TentativeDefinition);
}

} // namespace pathverify
