// The log travels as the body of a macro that no source can name. Clang then
// stores it with the preamble and translates its locations when it loads them.
// An expansion is its name, a token for each location in its arguments, and a
// closing parenthesis.
#include "PreambleMacros.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace pathverify {
namespace {

constexpr StringRef Carrier = "<pathverify macro log>";

Token tokenAt(SourceLocation location, tok::TokenKind kind) {
  Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
  return token;
}

std::vector<Token> encode(const MacroLog &log, Preprocessor &preprocessor) {
  std::vector<Token> tokens;
  for (const MacroLog::Expansion &expansion : log.expansions()) {
    tokens.push_back(tokenAt(expansion.range.getBegin(), tok::identifier));
    tokens.back().setIdentifierInfo(
        preprocessor.getIdentifierInfo(expansion.name->getName()));
    for (SourceLocation location : expansion.arguments)
      tokens.push_back(tokenAt(location, tok::unknown));
    tokens.push_back(tokenAt(expansion.range.getEnd(), tok::r_paren));
  }
  return tokens;
}

MacroLog decode(ArrayRef<Token> tokens) {
  MacroLog log;
  const Token *name = nullptr;
  std::vector<SourceLocation> arguments;
  for (const Token &token : tokens) {
    if (token.is(tok::identifier))
      name = &token;
    else if (token.is(tok::unknown))
      arguments.push_back(token.getLocation());
    else
      log.add(*name->getIdentifierInfo(),
              {name->getLocation(), token.getLocation()},
              std::exchange(arguments, {}));
  }
  return log;
}

} // namespace

void saveInPreamble(const MacroLog &log, Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  // Its definition spans the preamble. As it begins among the predefined
  // macros, clangd keeps it out of the index and of completions.
  MacroInfo *carrier = preprocessor.AllocateMacroInfo(
      sources.getLocForStartOfFile(preprocessor.getPredefinesFileID()));
  carrier->setDefinitionEndLoc(
      SourceLocation::getFromRawEncoding(sources.getNextLocalOffset() - 1));
  carrier->setTokens(encode(log, preprocessor),
                     preprocessor.getPreprocessorAllocator());
  preprocessor.appendDefMacroDirective(preprocessor.getIdentifierInfo(Carrier),
                                       carrier);
}

MacroLog withPreamble(const MacroLog &rest, Preprocessor &preprocessor) {
  const MacroInfo *carrier =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(Carrier));
  MacroLog log;
  if (carrier) {
    log = decode(carrier->tokens());
    log.precompiled = {carrier->getDefinitionLoc(),
                       carrier->getDefinitionEndLoc()};
  }
  for (const MacroLog::Expansion &expansion : rest.expansions())
    log.add(*expansion.name, expansion.range, expansion.arguments);
  return log;
}

} // namespace pathverify
