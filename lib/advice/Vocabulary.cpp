#include "advice/Vocabulary.h"

#include "bind/Declarations.h"
#include "bind/Names.h"
#include "driver/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace pathverify {

static void addCallable(Vocabulary &all, StringRef name, Arity arity) {
  if (auto &arities = all.callables[name]; !llvm::is_contained(arities, arity))
    arities.push_back(arity);
}

static Arity arityOf(const FunctionType &type) {
  const auto *prototype = dyn_cast<FunctionProtoType>(&type);
  return prototype ? Arity{prototype->getNumParams(), prototype->isVariadic()}
                   : Arity{0, true};
}

static void addDeclaration(Vocabulary &all, const Decl &decl,
                           const binding::FieldNames &fieldNames) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    const auto *type = function->getType()->getAs<FunctionType>();
    for (const binding::FunctionName &name : binding::namesOf(*function)) {
      addCallable(all, name.text, type ? arityOf(*type) : Arity{0, true});
      if (function->doesThisDeclarationHaveABody())
        all.definitions.insert(name.text);
    }
  } else if (const auto *field = dyn_cast<FieldDecl>(&decl)) {
    const QualType pointee = field->getASTContext()
                                 .getBaseElementType(field->getType())
                                 ->getPointeeType();
    if (const auto *type =
            pointee.isNull() ? nullptr : pointee->getAs<FunctionType>())
      for (const std::string &name : fieldNames.of(*field))
        addCallable(all, name, arityOf(*type));
  }
}

Vocabulary vocabularyOf(ASTContext &context, Preprocessor &preprocessor) {
  const binding::FieldNames fieldNames;
  Vocabulary all;
  binding::walkDeclarations(context, [&](const Decl &decl) {
    addDeclaration(all, decl, fieldNames);
    return binding::Walk::Enter;
  });
  for (const auto &[name, state] : preprocessor.macros()) {
    const MacroDirective *latest =
        preprocessor.getLocalMacroDirectiveHistory(name);
    const MacroInfo *macro = latest ? latest->getMacroInfo() : nullptr;
    if (macro && macro->isFunctionLike())
      addCallable(all, name->getName(),
                  {macro->getNumParams() - (macro->isVariadic() ? 1U : 0U),
                   macro->isVariadic()});
    // It may be another name of a function.
    else if (macro && macro->getNumTokens() == 1 &&
             macro->tokens().front().is(tok::identifier))
      addCallable(all, name->getName(), {0, true});
  }
  const SourceManager &sources = context.getSourceManager();
  for (const auto &[file, contents] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    all.files.push_back(absolutePath(file.getName(), sources));
  return all;
}

} // namespace pathverify
