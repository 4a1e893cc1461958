#include "bind/MacroLog.h"

#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace pathverify {
namespace {

struct MacroWatcher final : PPCallbacks {
  void MacroExpands(const Token &name, const MacroDefinition & /*definition*/,
                    SourceRange range, const MacroArgs *arguments) override {
    if (arguments)
      log.record(*name.getIdentifierInfo(), range, *arguments);
  }

  MacroLog log;
};

} // namespace

void MacroLog::record(const IdentifierInfo &name, SourceRange range,
                      const MacroArgs &arguments) {
  Expansion expansion{.name = &name,
                      .range = range,
                      .firstToken = static_cast<unsigned>(tokens.size())};
  const auto endArgument = [&] {
    tokens.emplace_back();
    ++expansion.argumentCount;
  };
  const unsigned count = arguments.getNumMacroArguments() -
                         (arguments.isVarargsElidedUse() ? 1 : 0);
  for (unsigned i = 0; i < count; ++i) {
    int depth = 0;
    for (const Token *token = arguments.getUnexpArgument(i);
         token->isNot(tok::eof); ++token) {
      if (token->is(tok::l_paren))
        ++depth;
      else if (token->is(tok::r_paren))
        --depth;
      if (depth == 0 && token->is(tok::comma))
        endArgument();
      else
        tokens.push_back(token->getLocation());
    }
    endArgument();
  }
  expansion.tokenCount = tokens.size() - expansion.firstToken;
  all.push_back(expansion);
}

std::optional<unsigned> MacroLog::argumentAt(const Expansion &expansion,
                                             SourceLocation token) const {
  unsigned argument = 0;
  for (const SourceLocation written : llvm::ArrayRef(tokens).slice(
           expansion.firstToken, expansion.tokenCount)) {
    if (written.isInvalid())
      ++argument;
    else if (written == token)
      return argument;
  }
  return std::nullopt;
}

const MacroLog &watchMacros(Preprocessor &preprocessor) {
  auto watcher = std::make_unique<MacroWatcher>();
  const MacroLog &log = watcher->log;
  preprocessor.addPPCallbacks(std::move(watcher));
  return log;
}

} // namespace pathverify
