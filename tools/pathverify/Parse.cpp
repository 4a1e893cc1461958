#include "Parse.h"
#include "ParseOnly.h"
#include "driver/WatchingConsumer.h"
#include "report/FileNames.h"
#include "rules/RuleError.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace pathverify {
namespace {

using Handler = llvm::function_ref<llvm::Error(const ParsedFile &)>;

/// A thread's default can be far less than the 8 MiB that Clang counts on.
/// Pages that are never touched cost nothing.
constexpr unsigned StackBytes = 256U << 20;

std::string textOf(const clang::Diagnostic &diagnostic) {
  llvm::SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  return text.str().str();
}

/// The driver complains of each flag that it cannot use, and goes on without.
class IgnoredFlags : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error)
      return;
    complaints.push_back(textOf(diagnostic));
    const StringRef text = complaints.back();
    const size_t quote = text.find("'-");
    flags.push_back(quote == StringRef::npos
                        ? text.str()
                        : text.substr(quote + 1).split('\'').first.str());
  }

  std::vector<std::string> complaints, flags;
};

class CompileErrors : public DiagnosticConsumer {
public:
  explicit CompileErrors(llvm::Error &errors) : errors(errors) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error)
      return;
    errors = llvm::joinErrors(
        std::move(errors),
        llvm::make_error<RuleError>(placeOf(diagnostic), textOf(diagnostic)));
  }

private:
  static Position placeOf(const clang::Diagnostic &diagnostic) {
    if (!diagnostic.hasSourceManager())
      return {};
    const SourceManager &sources = diagnostic.getSourceManager();
    const PresumedLoc place =
        sources.getPresumedLoc(sources.getFileLoc(diagnostic.getLocation()));
    if (place.isInvalid())
      return {};
    return {place.getFilename(), place.getLine(), place.getColumn()};
  }

  llvm::Error &errors;
};

/// One parse, from the driver's invocation to the call of the handler.
class Parser : public tooling::FrontendActionFactory {
public:
  Parser(const Compilation &compilation, llvm::ArrayRef<std::string> settings,
         Handler handle, llvm::Error &errors)
      : compilation(compilation), settings(settings), handle(handle),
        errors(errors) {}

  bool runInvocation(std::shared_ptr<CompilerInvocation> invocation,
                     FileManager *files,
                     std::shared_ptr<PCHContainerOperations> containers,
                     DiagnosticConsumer * /*driver*/) override {
    reduceToParse(*invocation, compilation.folder);
    CompileErrors consumer(errors);
    return FrontendActionFactory::runInvocation(
        std::move(invocation), files, std::move(containers), &consumer);
  }

  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<Action>(*this);
  }

  bool wasHandled = false;
  Observations observations;

private:
  class Consumer : public WatchingConsumer {
  public:
    Consumer(Parser &parser, CompilerInstance &compiler)
        : WatchingConsumer(compiler.getPreprocessor()), parser(parser),
          compiler(compiler) {}

    void HandleTranslationUnit(ASTContext &context) override {
      if (parser.errors)
        return;
      ParsedFile file{parser.compilation,
                      context,
                      preprocessor,
                      macros,
                      compiler.getFrontendOpts().PluginArgs["pathverify"],
                      parser.observations};
      llvm::append_range(file.settings, parser.settings);
      parser.errors = parser.handle(file);
      parser.wasHandled = true;
    }

  private:
    Parser &parser;
    CompilerInstance &compiler;
  };

  class Action : public ASTFrontendAction {
  public:
    explicit Action(Parser &parser) : parser(parser) {}

  protected:
    std::unique_ptr<ASTConsumer>
    CreateASTConsumer(CompilerInstance &compiler, StringRef /*file*/) override {
      return std::make_unique<Consumer>(parser, compiler);
    }

  private:
    Parser &parser;
  };

  const Compilation &compilation;
  llvm::ArrayRef<std::string> settings;
  Handler handle;
  llvm::Error &errors;
};

/// The driver finds its built-in headers from the path of its program, and
/// <pathverify.h> lies beside this one in a build and in an installation.
std::vector<std::string> commandLineOf(const Compilation &compilation) {
  const std::string tool = llvm::sys::fs::getMainExecutable(
      "pathverify", reinterpret_cast<void *>(&commandLineOf));
  std::vector<std::string> words{PATHVERIFY_CLANG, "-fsyntax-only"};
  llvm::append_range(words, compilation.flags);
  words.push_back("-idirafter" +
                  pathFrom(llvm::sys::path::parent_path(tool), "../include"));
  return words;
}

void runClang(const Compilation &compilation,
              llvm::ArrayRef<std::string> settings, Handler handle,
              ParseOutcome &outcome) {
  // Unlike the process's own file system, this has its own working folder.
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk =
      llvm::vfs::createPhysicalFileSystem();
  if (const std::error_code failure =
          disk->setCurrentWorkingDirectory(compilation.folder)) {
    outcome.errors = llvm::createStringError(
        "cannot enter '" + compilation.folder + "': " + failure.message());
    return;
  }
  Parser parser(compilation, settings, handle, outcome.errors);
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), observe(disk, parser.observations));
  IgnoredFlags driver;
  tooling::ToolInvocation invocation(
      commandLineOf(compilation), &parser, files.get(),
      std::make_shared<PCHContainerOperations>());
  invocation.setDiagnosticConsumer(&driver);
  invocation.run();
  if (parser.wasHandled || outcome.errors)
    outcome.ignoredFlags = std::move(driver.flags);
  else
    outcome.errors = llvm::createStringError(
        "Clang cannot run its command: " + llvm::join(driver.complaints, "; "));
}

} // namespace

ParseOutcome parse(const Compilation &compilation,
                   llvm::ArrayRef<std::string> settings, Handler handle) {
  if (!compilation.problem.empty())
    return {llvm::createStringError(compilation.problem)};
  ParseOutcome outcome{llvm::Error::success()};
  llvm::CrashRecoveryContext::Enable();
  const bool survived = llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        noteBottomOfStack();
        runClang(compilation, settings, handle, outcome);
      },
      StackBytes);
  if (!survived)
    outcome.errors = llvm::joinErrors(
        llvm::createStringError("Clang or the analysis crashed on this file"),
        std::move(outcome.errors));
  return outcome;
}

} // namespace pathverify
