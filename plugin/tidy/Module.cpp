// The front for `clang-tidy -load=libpathverify-tidy.so`.
#include "Settings.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/Check.h"
#include "driver/Diagnostics.h"
#include "driver/Locations.h"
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
      : ClangTidyCheck(name, tidy), given(tidy->getOptions().CheckOptions) {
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
      show(diagnosticsFor(findings.takeError(), sources));
      return;
    }
    // clang-tidy has its own ways to drop a warning or make it an error.
    show(diagnosticsFor(messagesFor(findings->results, findings->options),
                        Diagnostic::Level::Warning, sources));
  }

private:
  llvm::Expected<Findings> find(clang::ASTContext &context) {
    llvm::Expected<std::vector<std::string>> settings =
        settingsFrom(given, mainFilePath(context.getSourceManager()),
                     preprocessor->getFileManager().getVirtualFileSystem());
    if (!settings)
      return settings.takeError();
    return checkTranslationUnit(context, *preprocessor, *macros, *settings);
  }

  void show(llvm::ArrayRef<Diagnostic> diagnostics) {
    for (const Diagnostic &diagnostic : diagnostics) {
      auto level = static_cast<clang::DiagnosticIDs::Level>(diagnostic.level);
      if (diagnostic.location.isValid())
        diag(diagnostic.location, "%0", level) << diagnostic.text;
      else
        diag("%0", level) << diagnostic.text;
      show(diagnostic.notes);
    }
  }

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
