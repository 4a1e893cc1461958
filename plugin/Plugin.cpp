// The front for `clang -fplugin=libpathverify.so`.
#include "Dependencies.h"
#include "Embed.h"
#include "driver/Check.h"
#include "driver/Diagnostics.h"
#include "driver/Store.h"
#include "driver/WatchingConsumer.h"
#include "report/Json.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {
namespace {

llvm::Error saveResults(const Findings &findings) {
  if (findings.options.jsonPath.empty())
    return llvm::Error::success();
  if (llvm::Error error = saveJson(findings.results, findings.options.jsonPath,
                                   findings.source))
    return llvm::createStringError("cannot write the results to " +
                                   llvm::toString(std::move(error)));
  return llvm::Error::success();
}

class Consumer : public WatchingConsumer {
public:
  Consumer(clang::CompilerInstance &compiler, std::vector<std::string> settings)
      : WatchingConsumer(compiler.getPreprocessor()), compiler(compiler),
        settings(std::move(settings)) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (!canBeChecked(context))
      return;

    clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
    llvm::TimeTraceScope scope("pathverify");
    llvm::Expected<Findings> findings =
        checkTranslationUnit(context, preprocessor, macros, settings);
    if (!findings) {
      reportErrors(findings.takeError(), diagnostics);
      return;
    }
    if (findings->options.embed)
      reportErrors(embedModel(context), diagnostics);
    llvm::TimeTraceScope reportScope("pathverify report");
    addDependencies(findings->rules.files, preprocessor);
    reportErrors(saveResults(*findings), diagnostics);
    reportMessages(messagesFor(findings->results, findings->options),
                   findings->options, diagnostics);
  }

private:
  llvm::Error embedModel(clang::ASTContext &context) {
    llvm::Expected<std::string> model = storeTranslationUnit(
        context, preprocessor, macros, settings, Packing::Tight);
    return model ? embed(*model, compiler) : model.takeError();
  }

  clang::CompilerInstance &compiler;
  std::vector<std::string> settings;
};

class Action : public clang::PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    Options options;
    if (llvm::Error errors = applySettings(arguments, options)) {
      reportErrors(std::move(errors), compiler.getDiagnostics());
      return false;
    }
    settings = arguments;
    return true;
  }

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    // A module or AST file was checked when it was made from its source.
    if (llvm::any_of(compiler.getFrontendOpts().Inputs, isPrecompiled))
      return std::make_unique<clang::ASTConsumer>();
    return std::make_unique<Consumer>(compiler, settings);
  }

private:
  static bool isPrecompiled(const clang::FrontendInputFile &input) {
    return input.getKind().getFormat() == clang::InputKind::Precompiled;
  }

  std::vector<std::string> settings;
};

// Not const: Clang links the next plugin to this entry.
clang::FrontendPluginRegistry::Add<Action>
    registration("pathverify", "verifies the order of events");

} // namespace
} // namespace pathverify
