#include "bind/InlineRules.h"

#include "bind/Declarations.h"
#include "bind/Markers.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace pathverify::binding;

namespace pathverify {
namespace {

/// The rules as the user laid them out. Stringising has put them on one line,
/// which is all there is if another macro made the `PV_RULES`.
InlineRules rulesOf(const Marker &marker, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  const CharSourceRange use = sources.getExpansionRange(marker.location);
  const auto open =
      Lexer::findNextToken(use.getBegin(), sources, context.getLangOpts());
  const StringRef macro =
      Lexer::getSourceText(CharSourceRange::getTokenRange(use.getBegin()),
                           sources, context.getLangOpts());
  if (macro != "PV_RULES" || !open || open->isNot(tok::l_paren))
    return {marker.text.str(), positionOf(marker.location, sources)};

  std::string text = Lexer::getSourceText(CharSourceRange::getCharRange(
                                              open->getEndLoc(), use.getEnd()),
                                          sources, context.getLangOpts())
                         .str();
  for (size_t i = 0; i + 1 < text.size(); ++i)
    if (text[i] == '\\' && (text[i + 1] == '\n' || text[i + 1] == '\r'))
      text[i] = ' ';
  return {std::move(text), positionOf(open->getEndLoc(), sources)};
}

} // namespace

std::vector<InlineRules> findInlineRules(ASTContext &context) {
  std::vector<InlineRules> found;
  if (!mayHaveMarkers(context))
    return found;
  // The instances of a template repeat its markers.
  llvm::DenseSet<SourceLocation> seen;
  walkDeclarations(context, [&](const Decl &decl) {
    for (const Marker &marker : markersOn(decl))
      if (marker.kind == Marker::Rules && seen.insert(marker.location).second)
        found.push_back(rulesOf(marker, context));
    return Walk::Enter;
  });
  return found;
}

} // namespace pathverify
