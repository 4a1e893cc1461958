// Messages and errors in Clang's terms, for the fronts that run inside it.
#pragma once

#include "report/Messages.h"
#include "clang/Basic/Diagnostic.h"

namespace pathverify {

struct Diagnostic {
  using Level = clang::DiagnosticsEngine::Level;

  Level level = Level::Note;
  /// Where this is invalid, `text` begins with what is known of the place.
  clang::SourceLocation location;
  std::string text;
  std::vector<Diagnostic> notes;
};

/// What `-w` and `-Werror` make of a warning. Clang applies neither to the
/// diagnostics of a plugin.
Diagnostic::Level warningLevel(const Options &options,
                               const clang::DiagnosticsEngine &engine);

std::vector<Diagnostic> diagnosticsFor(llvm::ArrayRef<Message> messages,
                                       Diagnostic::Level ofWarnings,
                                       clang::SourceManager &sources);

/// One error for each in the list; a `RuleError` stands at its place.
std::vector<Diagnostic> diagnosticsFor(llvm::Error errors,
                                       clang::SourceManager &sources);

void emit(llvm::ArrayRef<Diagnostic> diagnostics,
          clang::DiagnosticsEngine &engine);

/// Emits the messages, obeying `-w` and `-Werror`.
void reportMessages(llvm::ArrayRef<Message> messages, const Options &options,
                    clang::DiagnosticsEngine &engine);

/// Emits the errors, which fails the compile.
void reportErrors(llvm::Error errors, clang::DiagnosticsEngine &engine);

} // namespace pathverify
