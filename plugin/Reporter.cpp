#include "Reporter.h"
#include "driver/Locations.h"
#include "report/Wording.h"
#include "rules/RuleError.h"

namespace pathverify {
namespace {

using clang::DiagnosticsEngine;
using Level = DiagnosticsEngine::Level;

void report(DiagnosticsEngine &diagnostics, Level level,
            const Position &position, std::string text) {
  clang::SourceLocation location;
  if (!position.file.empty()) {
    location = locate(position, diagnostics.getSourceManager());
    if (location.isInvalid())
      text = position.file + ":" + std::to_string(position.line) + ":" +
             std::to_string(position.column) + ": " + text;
  }
  // The text is an argument, never the format: it holds the user's own words.
  diagnostics.Report(location, diagnostics.getCustomDiagID(level, "%0"))
      << text;
}

/// Clang applies neither `-w` nor `-Werror` to a plugin's diagnostics.
Level levelOf(const Message &message, const Options &options,
              const DiagnosticsEngine &diagnostics) {
  if (message.kind == Message::Kind::Remark)
    return Level::Remark;
  if (diagnostics.getIgnoreAllWarnings())
    return Level::Ignored;
  return diagnostics.getWarningsAsErrors() && !options.noError ? Level::Error
                                                               : Level::Warning;
}

} // namespace

void reportMessages(llvm::ArrayRef<Message> messages, const Options &options,
                    DiagnosticsEngine &diagnostics) {
  for (const Message &message : messages) {
    Level level = levelOf(message, options, diagnostics);
    if (level == Level::Ignored)
      continue;
    report(diagnostics, level, message.position,
           message.text + " [" + checkName(message.property) + "]");
    for (const Note &note : message.notes)
      report(diagnostics, Level::Note, note.position, note.text);
  }
}

void reportErrors(llvm::Error errors, DiagnosticsEngine &diagnostics) {
  llvm::handleAllErrors(
      std::move(errors),
      [&](const RuleError &error) {
        report(diagnostics, Level::Error, error.position,
               error.text + " [pathverify]");
      },
      [&](const llvm::ErrorInfoBase &error) {
        report(diagnostics, Level::Error, {},
               error.message() + " [pathverify]");
      });
}

} // namespace pathverify
