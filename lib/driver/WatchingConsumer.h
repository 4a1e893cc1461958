#pragma once

#include "bind/MacroLog.h"
#include "clang/AST/ASTConsumer.h"

namespace pathverify {

/// Holds what `checkTranslationUnit` needs besides the AST. Make it before the
/// parse begins.
class WatchingConsumer : public clang::ASTConsumer {
public:
  explicit WatchingConsumer(clang::Preprocessor &preprocessor)
      : preprocessor(preprocessor), macros(watchMacros(preprocessor)) {}

protected:
  clang::Preprocessor &preprocessor;
  const MacroLog &macros;
};

} // namespace pathverify
