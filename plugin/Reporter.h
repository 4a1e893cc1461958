// Shows messages and errors as the compiler's own diagnostics.
#pragma once

#include "report/Messages.h"
#include "clang/Basic/Diagnostic.h"

namespace pathverify {

/// Obeys `-w` and `-Werror`.
void reportMessages(llvm::ArrayRef<Message> messages, const Options &options,
                    clang::DiagnosticsEngine &diagnostics);

/// Fails the compile, pointing at the place of each `RuleError`.
void reportErrors(llvm::Error errors, clang::DiagnosticsEngine &diagnostics);

} // namespace pathverify
