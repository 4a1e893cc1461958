#include "SarifLog.h"
#include "clang/Basic/Sarif.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/SARIFDiagnosticPrinter.h"
#include "llvm/ADT/SmallString.h"

using namespace clang;

namespace pathverify {
namespace {

SarifResultLevel sarifLevelOf(DiagnosticsEngine::Level level) {
  if (level >= DiagnosticsEngine::Error)
    return SarifResultLevel::Error;
  if (level == DiagnosticsEngine::Warning)
    return SarifResultLevel::Warning;
  return level == DiagnosticsEngine::Note ? SarifResultLevel::Note
                                          : SarifResultLevel::None;
}

/// Stands in for Clang's printer, and writes to its log.
class RuleNamer : public DiagnosticConsumer {
public:
  RuleNamer(SARIFDiagnosticPrinter &printer, StringRef check)
      : printer(printer), check(check) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    // Its count of errors decides the exit status.
    printer.DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    SarifDocumentWriter &log = printer.getSarifWriter();
    SarifResult result =
        SarifResult::create(
            log.createRule(SarifRule::create().setRuleId(check)))
            .setDiagnosticMessage(text)
            .setDiagnosticLevel(sarifLevelOf(level));
    if (const SourceLocation place = diagnostic.getLocation(); place.isValid())
#if CLANG_VERSION_MAJOR >= 22
      result.addLocations(CharSourceRange::getCharRange(place, place));
#else
      result.setLocations(CharSourceRange::getCharRange(place, place));
#endif
    log.appendResult(result);
  }

private:
  SARIFDiagnosticPrinter &printer;
  StringRef check;
};

} // namespace

void emitWithRuleNames(llvm::ArrayRef<Diagnostic> diagnostics,
                       DiagnosticsEngine &engine) {
  auto *printer = dynamic_cast<SARIFDiagnosticPrinter *>(engine.getClient());
  if (!printer) {
    emit(diagnostics, engine);
    return;
  }
  std::unique_ptr<DiagnosticConsumer> owner = engine.takeClient();
  for (const Diagnostic &diagnostic : diagnostics) {
    RuleNamer namer(*printer, diagnostic.check);
    engine.setClient(&namer, /*ShouldOwnClient=*/false);
    emit(diagnostic, engine);
  }
  engine.setClient(printer, owner.release() != nullptr);
}

} // namespace pathverify
