#include "driver/Diagnostics.h"
#include "driver/Locations.h"
#include "report/Wording.h"
#include "rules/RuleError.h"
#include "clang/Basic/DiagnosticOptions.h"

namespace pathverify {
namespace {

using Level = Diagnostic::Level;

Diagnostic placed(Level level, const Position &position, std::string text,
                  std::string check, clang::SourceManager &sources) {
  if (position.file.empty())
    return {level, {}, std::move(text), std::move(check)};
  clang::SourceLocation location = locate(position, sources);
  if (location.isInvalid())
    text = describePlace(position) + ": " + text;
  return {level, location, std::move(text), std::move(check)};
}

} // namespace

Diagnostic diagnosticFor(const Message &message, Level ofWarning,
                         clang::SourceManager &sources) {
  const std::string check = checkName(message.property);
  Diagnostic diagnostic =
      placed(message.kind == Message::Kind::Remark ? Level::Remark : ofWarning,
             message.position, headlineOf(message), check, sources);
  for (const Note &note : message.notes)
    diagnostic.notes.push_back(
        placed(Level::Note, note.position, note.text, check, sources));
  for (const Insertion &insertion : message.fix)
    diagnostic.fix.push_back(clang::FixItHint::CreateInsertion(
        locate(insertion.position, sources), insertion.text));
  return diagnostic;
}

std::vector<Diagnostic> diagnosticsFor(llvm::ArrayRef<Message> messages,
                                       const Options &options,
                                       const clang::DiagnosticsEngine &engine) {
  std::vector<Diagnostic> diagnostics;
  for (const Message &message : messages) {
    if (message.kind == Message::Kind::Warning && engine.getIgnoreAllWarnings())
      continue;
    const bool fails =
        engine.getWarningsAsErrors() && !options.noError && !message.isSpared;
    diagnostics.push_back(diagnosticFor(message,
                                        fails ? Level::Error : Level::Warning,
                                        engine.getSourceManager()));
  }
  return diagnostics;
}

std::vector<std::string>
settingsOfWarningFlags(const clang::DiagnosticsEngine &engine) {
  std::vector<std::string> settings;
  for (llvm::StringRef flag : engine.getDiagnosticOptions().Warnings)
    if (flag.consume_front("no-error=" + checkName("")))
      settings.push_back("no-error=" + flag.str());
    else if (flag.consume_front("no-" + checkName("")))
      settings.push_back("disable=" + flag.str());
  return settings;
}

std::vector<Diagnostic> diagnosticsFor(llvm::Error errors,
                                       clang::SourceManager &sources) {
  std::vector<Diagnostic> diagnostics;
  auto add = [&](const Position &position, const std::string &text) {
    diagnostics.push_back(placed(Level::Error, position, text + " [pathverify]",
                                 "pathverify", sources));
  };
  llvm::handleAllErrors(
      std::move(errors),
      [&](const RuleError &error) { add(error.position, error.text); },
      [&](const llvm::ErrorInfoBase &error) { add({}, error.message()); });
  return diagnostics;
}

void emit(llvm::ArrayRef<Diagnostic> diagnostics,
          clang::DiagnosticsEngine &engine) {
  for (const Diagnostic &diagnostic : diagnostics) {
    const bool isFatal =
        diagnostic.level == Level::Error && engine.getErrorsAsFatal();
    // The text is an argument, never the format: it holds the user's own words.
    engine.Report(
        diagnostic.location,
        engine.getCustomDiagID(isFatal ? Level::Fatal : diagnostic.level, "%0"))
        << diagnostic.text << diagnostic.fix;
    emit(diagnostic.notes, engine);
  }
}

void reportErrors(llvm::Error errors, clang::DiagnosticsEngine &engine) {
  emit(diagnosticsFor(std::move(errors), engine.getSourceManager()), engine);
}

} // namespace pathverify
