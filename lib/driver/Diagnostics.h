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
  /// As in the brackets that end its text, or that of what it is a note to.
  std::string check;
  std::vector<Diagnostic> notes;
  std::vector<clang::FixItHint> fix;
};

Diagnostic diagnosticFor(const Message &message, Diagnostic::Level ofWarning,
                         clang::SourceManager &sources);

/// Obeys `-w` and `-Werror`. Clang applies neither to the diagnostics of a
/// plugin.
std::vector<Diagnostic> diagnosticsFor(llvm::ArrayRef<Message> messages,
                                       const Options &options,
                                       const clang::DiagnosticsEngine &engine);

/// The settings that `-Wno-CHECK` and `-Wno-error=CHECK` stand for.
std::vector<std::string>
settingsOfWarningFlags(const clang::DiagnosticsEngine &engine);

/// One error for each in the list; a `RuleError` stands at its place.
std::vector<Diagnostic> diagnosticsFor(llvm::Error errors,
                                       clang::SourceManager &sources);

/// Obeys `-Wfatal-errors`.
void emit(llvm::ArrayRef<Diagnostic> diagnostics,
          clang::DiagnosticsEngine &engine);

/// Emits the errors, which fails the compile.
void reportErrors(llvm::Error errors, clang::DiagnosticsEngine &engine);

} // namespace pathverify
