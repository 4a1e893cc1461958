#include "driver/Diagnostics.h"
#include "driver/Locations.h"
#include "report/Wording.h"
#include "rules/RuleError.h"

namespace pathverify {
namespace {

using Level = Diagnostic::Level;

Diagnostic placed(Level level, const Position &position, std::string text,
                  clang::SourceManager &sources) {
  if (position.file.empty())
    return {level, {}, std::move(text)};
  clang::SourceLocation location = locate(position, sources);
  if (location.isInvalid())
    text = describePlace(position) + ": " + text;
  return {level, location, std::move(text)};
}

} // namespace

Level warningLevel(const Options &options,
                   const clang::DiagnosticsEngine &engine) {
  if (engine.getIgnoreAllWarnings())
    return Level::Ignored;
  return engine.getWarningsAsErrors() && !options.noError ? Level::Error
                                                          : Level::Warning;
}

std::vector<Diagnostic> diagnosticsFor(llvm::ArrayRef<Message> messages,
                                       Level ofWarnings,
                                       clang::SourceManager &sources) {
  std::vector<Diagnostic> diagnostics;
  for (const Message &message : messages) {
    Level level =
        message.kind == Message::Kind::Remark ? Level::Remark : ofWarnings;
    if (level == Level::Ignored)
      continue;
    Diagnostic &added = diagnostics.emplace_back(
        placed(level, message.position, headlineOf(message), sources));
    for (const Note &note : message.notes)
      added.notes.push_back(
          placed(Level::Note, note.position, note.text, sources));
  }
  return diagnostics;
}

std::vector<Diagnostic> diagnosticsFor(llvm::Error errors,
                                       clang::SourceManager &sources) {
  std::vector<Diagnostic> diagnostics;
  auto add = [&](const Position &position, const std::string &text) {
    diagnostics.push_back(
        placed(Level::Error, position, text + " [pathverify]", sources));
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
    // The text is an argument, never the format: it holds the user's own words.
    engine.Report(diagnostic.location,
                  engine.getCustomDiagID(diagnostic.level, "%0"))
        << diagnostic.text;
    emit(diagnostic.notes, engine);
  }
}

void reportMessages(llvm::ArrayRef<Message> messages, const Options &options,
                    clang::DiagnosticsEngine &engine) {
  emit(diagnosticsFor(messages, warningLevel(options, engine),
                      engine.getSourceManager()),
       engine);
}

void reportErrors(llvm::Error errors, clang::DiagnosticsEngine &engine) {
  emit(diagnosticsFor(std::move(errors), engine.getSourceManager()), engine);
}

} // namespace pathverify
