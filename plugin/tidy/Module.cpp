// The front for `clang-tidy -load=libpathverify-tidy.so`.
#include "Settings.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/Check.h"
#include "driver/Diagnostics.h"
#include "driver/Locations.h"
#include "report/Wording.h"
#include "clang/Basic/Version.h"
#if CLANG_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace pathverify {
namespace {

using clang::ast_matchers::MatchFinder;

class ProtocolCheck : public clang::tidy::ClangTidyCheck {
public:
  ProtocolCheck(llvm::StringRef name, clang::tidy::ClangTidyContext *tidy)
      : ClangTidyCheck(name, tidy), tidy(*tidy),
        given(tidy->getOptions().CheckOptions) {
    // `--verify-config` knows the options that a check asks for when it is
    // made.
    for (llvm::StringRef option : TidyOptionNames)
      Options.get(option);
  }

  void storeOptions(CheckOptions &all) override { listOptions(given, all); }

  void registerPPCallbacks(const clang::SourceManager & /*sources*/,
                           clang::Preprocessor *ofSource,
                           clang::Preprocessor * /*ofModules*/) override {
    preprocessor = ofSource;
    macros = &watchMacros(*ofSource);
  }

  void registerMatchers(MatchFinder *finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  void check(const MatchFinder::MatchResult &match) override {
    if (!canBeChecked(*match.Context))
      return;
    clang::SourceManager &sources = *match.SourceManager;
    llvm::Expected<Findings> findings = find(*match.Context);
    if (!findings) {
      show(diagnosticsFor(findings.takeError(), sources), TidyCheckName);
      return;
    }
    for (const Message &message :
         messagesFor(findings->results, findings->options))
      if (listTakesIn(tidy.getOptions().Checks.value_or(""), message.property))
        show(message, sources);
  }

private:
  llvm::Expected<Findings> find(clang::ASTContext &context) {
    llvm::Expected<std::vector<std::string>> settings =
        settingsFrom(given, mainFilePath(context.getSourceManager()),
                     preprocessor->getFileManager().getVirtualFileSystem());
    if (!settings)
      return settings.takeError();
    return checkTranslationUnit(context, *preprocessor, *macros, *settings, {},
                                Shown::Diagnostics);
  }

  /// clang-tidy makes errors by the name of the check. Where that would be
  /// wrong for the property, its own name has to do, or else another level.
  void show(const Message &message, clang::SourceManager &sources) {
    using Level = Diagnostic::Level;
    const std::string own = checkName(message.property);
    const bool fails =
        !message.isSpared &&
        listTakesIn(tidy.getOptions().WarningsAsErrors.value_or(""),
                    message.property);
    if (tidy.treatAsError(TidyCheckName) == fails) {
      show(diagnosticFor(message, Level::Warning, sources), TidyCheckName);
    } else if (tidy.isCheckEnabled(own) && tidy.treatAsError(own) == fails) {
      Diagnostic untagged = diagnosticFor(message, Level::Warning, sources);
      untagged.text.resize(untagged.text.rfind(" ["));
      show(untagged, own);
    } else {
      show(
          diagnosticFor(message, fails ? Level::Error : Level::Remark, sources),
          TidyCheckName);
    }
  }

  void show(llvm::ArrayRef<Diagnostic> diagnostics, llvm::StringRef check) {
    for (const Diagnostic &diagnostic : diagnostics) {
      auto level = static_cast<clang::DiagnosticIDs::Level>(diagnostic.level);
      if (diagnostic.location.isValid())
        tidy.diag(check, diagnostic.location, "%0", level)
            << diagnostic.text << diagnostic.fix;
      else
        tidy.diag(check, "%0", level) << diagnostic.text;
      show(diagnostic.notes, check);
    }
  }

  clang::tidy::ClangTidyContext &tidy;
  CheckOptions given;
  clang::Preprocessor *preprocessor = nullptr;
  const MacroLog *macros = nullptr;
};

class Module : public clang::tidy::ClangTidyModule {
public:
  void
  addCheckFactories(clang::tidy::ClangTidyCheckFactories &factories) override {
    factories.registerCheck<ProtocolCheck>(TidyCheckName);
  }
};

// Not const: clang-tidy links the next module to this entry.
clang::tidy::ClangTidyModuleRegistry::Add<Module>
    registration("pathverify-module", "verifies the order of events");

} // namespace
} // namespace pathverify
