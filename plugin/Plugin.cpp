// The front for `clang -fplugin=libpathverify.so`.
#include "Dependencies.h"
#include "Embed.h"
#include "ResultsFile.h"
#include "SarifLog.h"
#include "driver/Check.h"
#include "driver/Store.h"
#include "driver/WatchingConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {
namespace {

/// What a consumer does at the end of the parse.
struct Duties {
  bool embeds = false;
  bool checks = false;
};

class Consumer : public WatchingConsumer {
public:
  Consumer(clang::CompilerInstance &compiler, std::vector<std::string> settings,
           Duties duties)
      : WatchingConsumer(compiler.getPreprocessor()), compiler(compiler),
        settings(std::move(settings)), duties(duties) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    const llvm::TimeTraceScope scope("pathverify");
    if (!duties.checks)
      embedOnly(context);
    else if (context.TUKind == clang::TU_Complete &&
             !(canBeChecked(context) && check(context)))
      removeOldResults(context);
  }

private:
  /// False if there are no results.
  bool check(clang::ASTContext &context) {
    llvm::Expected<Findings> findings =
        checkTranslationUnit(context, preprocessor, macros, settings,
                             {.areSkipped = true}, Shown::Diagnostics);
    if (!findings) {
      report(findings.takeError());
      return false;
    }
    const Options &options = findings->options;
    if (duties.embeds && options.embed)
      report(embedModel(context));
    const llvm::TimeTraceScope scope("pathverify report");
    addDependencies(findings->rules.files, preprocessor);
    if (!options.jsonPath.empty())
      report(ResultsFile(options.jsonPath, compiler).save(findings->results));
    clang::DiagnosticsEngine &engine = compiler.getDiagnostics();
    emitWithRuleNames(diagnosticsFor(messagesFor(findings->results, options),
                                     options, engine),
                      engine);
    return true;
  }

  void embedOnly(clang::ASTContext &context) {
    if (canBeChecked(context) && knownOptions(context).embed)
      report(embedModel(context));
  }

  void removeOldResults(clang::ASTContext &context) {
    if (const std::string path = knownOptions(context).jsonPath; !path.empty())
      report(ResultsFile(path, compiler).remove());
  }

  /// Where the rules have a mistake, those of the command line alone.
  Options knownOptions(clang::ASTContext &context) {
    Findings findings;
    if (llvm::errorToBool(
            readRulesAndOptions(context, preprocessor, settings, findings)))
      llvm::consumeError(applySettings(settings, findings.options));
    return findings.options;
  }

  llvm::Error embedModel(clang::ASTContext &context) {
    llvm::Expected<std::string> model = storeTranslationUnit(
        context, preprocessor, macros, settings, Packing::Tight);
    return model ? embed(*model, compiler) : model.takeError();
  }

  void report(llvm::Error errors) {
    emitWithRuleNames(
        diagnosticsFor(std::move(errors), compiler.getSourceManager()),
        compiler.getDiagnostics());
  }

  clang::CompilerInstance &compiler;
  std::vector<std::string> settings;
  Duties duties;
};

/// Clang's record of its diagnostics, and all that the check adds to the syntax
/// tree, would get into such a file.
bool storesSyntaxTree(const clang::FrontendOptions &options) {
  using namespace clang::frontend;
  return !options.ModuleOutputPath.empty() ||
         llvm::is_contained({GenerateModuleInterface,
                             GenerateReducedModuleInterface, GeneratePCH},
                            options.ProgramAction);
}

/// A model has to be embedded before the compiler's own work. The check comes
/// first too, so that Clang can free the syntax tree early, unless it stores
/// it.
Duties dutiesOf(const clang::FrontendOptions &options, bool isEarly) {
  using namespace clang::frontend;
  const bool makesCode = llvm::is_contained(
      {EmitObj, EmitAssembly, EmitBC, EmitLLVM}, options.ProgramAction);
  // A module or AST file was checked when it was made from its source.
  const bool isChecked =
      llvm::any_of(options.Inputs, [](const clang::FrontendInputFile &input) {
        return input.getKind().getFormat() == clang::InputKind::Precompiled;
      });
  return {.embeds = isEarly && makesCode,
          .checks = !isChecked && isEarly != storesSyntaxTree(options)};
}

template <bool IsEarly> class Action : public clang::PluginASTAction {
public:
  ActionType getActionType() override {
    return IsEarly ? AddBeforeMainAction : AddAfterMainAction;
  }

  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    duties = dutiesOf(compiler.getFrontendOpts(), IsEarly);
    settings = settingsOfWarningFlags(compiler.getDiagnostics());
    llvm::append_range(settings, arguments);
    Options options;
    llvm::Error errors = applySettings(settings, options);
    if (!errors)
      return duties.embeds || duties.checks;
    if (IsEarly)
      reportErrors(std::move(errors), compiler.getDiagnostics());
    else
      llvm::consumeError(std::move(errors));
    return false;
  }

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    return std::make_unique<Consumer>(compiler, settings, duties);
  }

private:
  std::vector<std::string> settings;
  Duties duties;
};

// Not const: Clang links the next plugin to these entries.
clang::FrontendPluginRegistry::Add<Action<true>>
    early("pathverify", "verifies the order of events");
clang::FrontendPluginRegistry::Add<Action<false>>
    late("pathverify", "verifies the order of events in a module");

} // namespace
} // namespace pathverify
