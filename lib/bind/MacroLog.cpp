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
  llvm::SmallVector<SourceLocation, 32> written;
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
        written.emplace_back();
      else
        written.push_back(token->getLocation());
    }
    written.emplace_back();
  }
  add(name, range, written);
}

void MacroLog::add(const IdentifierInfo &name, SourceRange range,
                   ArrayRef<SourceLocation> arguments) {
  all.push_back({.name = &name,
                 .range = range,
                 .argumentCount = static_cast<unsigned>(
                     llvm::count(arguments, SourceLocation())),
                 .arguments = arguments.copy(tokens)});
}

bool MacroLog::lacks(SourceLocation token, const SourceManager &sources) const {
  return sources.isLoadedSourceLocation(token) &&
         (precompiled.isInvalid() ||
          sources.isBeforeInSLocAddrSpace(token, precompiled.getBegin()) ||
          sources.isBeforeInSLocAddrSpace(precompiled.getEnd(), token));
}

std::optional<unsigned> MacroLog::argumentAt(const Expansion &expansion,
                                             SourceLocation token) const {
  unsigned argument = 0;
  for (const SourceLocation written : expansion.arguments) {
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
