#include "bind/DeclarationMacros.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace pathverify::binding {

static SourceLocation placeOfUse(const MacroLog::Expansion *use) {
  return use->range.getBegin();
}

/// The token that ends the declarator whose parameters end at `last`.
static SourceLocation endOfDeclarator(SourceLocation last,
                                      const ASTContext &context) {
  int depth = 0;
  while (const auto next = Lexer::findNextToken(
             last, context.getSourceManager(), context.getLangOpts())) {
    last = next->getLocation();
    if (next->is(tok::l_paren))
      ++depth;
    else if (next->is(tok::r_paren))
      --depth;
    if (next->isOneOf(tok::semi, tok::l_brace, tok::eof) ||
        (depth <= 0 && next->is(tok::comma)))
      break;
  }
  return last;
}

DeclarationMacros::DeclarationMacros(
    const ASTContext &context, const MacroLog &log,
    llvm::function_ref<bool(StringRef)> isWanted)
    : context(context) {
  llvm::DenseMap<const IdentifierInfo *, bool> wanted;
  for (const MacroLog::Expansion &use : log.expansions()) {
    if (!placeOfUse(&use).isFileID())
      continue;
    const auto [entry, isNew] = wanted.try_emplace(use.name);
    if (isNew)
      entry->second = isWanted(use.name->getName());
    if (entry->second)
      uses.push_back(&use);
  }
  llvm::sort(uses, [](const auto *a, const auto *b) {
    return placeOfUse(a) < placeOfUse(b);
  });
}

llvm::SmallVector<DeclarationMacro, 0>
DeclarationMacros::on(const FunctionDecl &function) const {
  llvm::SmallVector<DeclarationMacro, 0> found;
  if (uses.empty())
    return found;
  const SourceManager &sources = context.getSourceManager();
  for (const FunctionDecl *declaration : function.redecls()) {
    const FunctionTypeLoc type = declaration->getFunctionTypeLoc();
    if (!type || type.getRParenLoc().isInvalid() ||
        !type.getRParenLoc().isFileID())
      continue;
    const SourceLocation first =
        sources.getExpansionLoc(declaration->getBeginLoc());
    const auto next = llvm::partition_point(
        uses, [&](const auto *use) { return placeOfUse(use) < first; });
    if (next == uses.end() ||
        !sources.isWrittenInSameFile(placeOfUse(*next), first))
      continue;
    const SourceLocation end = endOfDeclarator(type.getRParenLoc(), context);
    for (auto use = next; use != uses.end() && placeOfUse(*use) < end; ++use)
      if (placeOfUse(*use) < type.getLParenLoc() ||
          type.getRParenLoc() < placeOfUse(*use))
        append(**use, *declaration, found);
  }
  return found;
}

void DeclarationMacros::append(
    const MacroLog::Expansion &use, const FunctionDecl &declaration,
    llvm::SmallVectorImpl<DeclarationMacro> &found) const {
  const SourceManager &sources = context.getSourceManager();
  Words argument;
  llvm::SmallString<32> buffer;
  for (const SourceLocation token : use.arguments) {
    if (token.isValid())
      argument.push_back(Lexer::getSpelling(sources.getSpellingLoc(token),
                                            buffer, sources,
                                            context.getLangOpts())
                             .str());
    else
      found.push_back(
          {use.name->getName(), std::exchange(argument, {}), &declaration});
  }
}

} // namespace pathverify::binding
