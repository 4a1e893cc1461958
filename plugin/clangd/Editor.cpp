// The front that pathverify-clangd preloads. It takes part in every parse that
// clangd makes, on many threads at once.
#include "OpenFile.h"
#include "PreambleMacros.h"
#include "driver/Check.h"
#include "driver/Edits.h"
#include "driver/Locations.h"
#include "driver/WatchingConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"

#include <list>
#include <mutex>

namespace pathverify {
namespace {

/// Keeps what the check will need of the headers.
class PreambleConsumer : public WatchingConsumer {
public:
  using WatchingConsumer::WatchingConsumer;

  /// Guard classes and wrappers work through their bodies, the library's too.
  bool shouldSkipFunctionBody(clang::Decl * /*function*/) override {
    return false;
  }

  void HandleTranslationUnit(clang::ASTContext & /*context*/) override {
    saveInPreamble(macros, preprocessor);
  }
};

/// What the latest checks have left. A plugin is not told when a file is
/// closed, so the oldest makes room.
class Memories {
public:
  /// A parse may still be running when the process ends, so it is never freed.
  static Memories &ofProcess() {
    static auto *memories = new Memories;
    return *memories;
  }

  /// It is gone until it is put back, so no two parses have the same.
  EditMemory take(const std::string &file) {
    const std::lock_guard lock(mutex);
    const auto found = llvm::find_if(
        all, [&](const auto &each) { return each.first == file; });
    if (found == all.end())
      return {};
    EditMemory memory = std::move(found->second);
    all.erase(found);
    return memory;
  }

  void put(std::string file, EditMemory memory) {
    const std::lock_guard lock(mutex);
    all.emplace_front(std::move(file), std::move(memory));
    if (all.size() > MaxFiles)
      all.pop_back();
  }

private:
  static constexpr size_t MaxFiles = 64;

  std::mutex mutex;
  std::list<std::pair<std::string, EditMemory>> all;
};

class OpenFileConsumer : public WatchingConsumer {
public:
  using WatchingConsumer::WatchingConsumer;

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (canBeChecked(context))
      emit(check(context), context.getDiagnostics());
  }

private:
  std::vector<Diagnostic> check(clang::ASTContext &context) {
    clang::SourceManager &sources = context.getSourceManager();
    EditMemory memory = Memories::ofProcess().take(mainFilePath(sources));
    llvm::Expected<Findings> findings = checkTranslationUnit(
        context, preprocessor, withPreamble(macros, preprocessor),
        settingsOfWarningFlags(context.getDiagnostics()), {.areSkipped = true},
        Shown::Diagnostics, {}, &memory);
    Memories::ofProcess().put(mainFilePath(sources), std::move(memory));
    if (!findings)
      return mistakesInOpenFile(diagnosticsFor(findings.takeError(), sources),
                                sources);
    const Options &options = findings->options;
    return findingsInOpenFile(
        diagnosticsFor(messagesFor(findings->results, options), options,
                       context.getDiagnostics()),
        sources);
  }
};

class Action : public clang::PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance & /*compiler*/,
                 const std::vector<std::string> & /*arguments*/) override {
    return true;
  }

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    if (compiler.getPreprocessorOpts().GeneratePreamble) {
      // Or the templates that the headers use would be instantiated at each
      // edit.
      compiler.getLangOpts().PCHInstantiateTemplates = true;
      return std::make_unique<PreambleConsumer>(preprocessor);
    }
    // Indexing and completion skip bodies, and show no diagnostics.
    if (compiler.getFrontendOpts().SkipFunctionBodies)
      return std::make_unique<clang::ASTConsumer>();
    return std::make_unique<OpenFileConsumer>(preprocessor);
  }
};

// Not const: Clang links the next plugin to this entry.
clang::FrontendPluginRegistry::Add<Action>
    registration("pathverify", "verifies the order of events");

} // namespace
} // namespace pathverify
