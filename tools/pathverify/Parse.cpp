#include "Parse.h"
#include "ParseOnly.h"
#include "QueryDriver.h"
#include "driver/WatchingConsumer.h"
#include "report/FileNames.h"
#include "rules/RuleError.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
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

std::string adviceOnHeaders(const Compilation &compilation) {
  if (compilation.compiler.empty() ||
      (!compilation.isCross && compilation.targetFlags.empty()))
    return {};
  const std::string path = pathOfCompiler(compilation);
  return "; if it is one of the compiler's own, pass --query-driver=" +
         (path.empty() ? compilation.compiler : path);
}

class CompileErrors : public DiagnosticConsumer {
public:
  CompileErrors(const Compilation &compilation, llvm::Error &errors)
      : compilation(compilation), errors(errors) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error)
      return;
    std::string text = textOf(diagnostic);
    if (diagnostic.getID() == diag::err_pp_file_not_found)
      text += adviceOnHeaders(compilation);
    if (diagnostic.getID() == diag::err_target_unknown_cpu)
      unknownProcessor = diagnostic.getArgStdStr(0);
    errors = llvm::joinErrors(
        std::move(errors),
        llvm::make_error<RuleError>(placeOf(diagnostic), std::move(text)));
  }

  std::string unknownProcessor;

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

  const Compilation &compilation;
  llvm::Error &errors;
};

/// One parse, from the driver's invocation to the call of the handler. With no
/// handler, the file is only preprocessed and its rules are read.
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
    settingsOfBuild = invocation->getFrontendOpts().PluginArgs["pathverify"];
    CompileErrors consumer(compilation, errors);
    const bool isDone = FrontendActionFactory::runInvocation(
        std::move(invocation), files, std::move(containers), &consumer);
    unknownProcessor = consumer.unknownProcessor;
    if (!handle) {
      llvm::consumeError(rulesForPath(compilation.source, allSettings(), {},
                                      files->getVirtualFileSystem())
                             .takeError());
      wasHandled = true;
    }
    return isDone;
  }

  std::unique_ptr<FrontendAction> create() override {
    if (!handle)
      return std::make_unique<PreprocessOnlyAction>();
    return std::make_unique<Action>(*this);
  }

  std::string unknownProcessor;
  bool wasHandled = false;
  Observations observations;

private:
  std::vector<std::string> allSettings() const {
    std::vector<std::string> all = settingsOfBuild;
    llvm::append_range(all, settings);
    return all;
  }

  class Consumer : public WatchingConsumer {
  public:
    Consumer(Parser &parser, CompilerInstance &compiler)
        : WatchingConsumer(compiler.getPreprocessor()), parser(parser) {}

    void HandleTranslationUnit(ASTContext &context) override {
      if (parser.errors)
        return;
      const ParsedFile file{parser.compilation,   context,
                            preprocessor,         macros,
                            parser.allSettings(), parser.observations};
      parser.errors = parser.handle(file);
      parser.wasHandled = true;
    }

  private:
    Parser &parser;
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
  std::vector<std::string> settingsOfBuild;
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

/// GCC knows more processors, and after a dot a variant or a partner, which
/// only tunes the code. None if no flag names `processor`.
std::optional<Compilation> withoutProcessor(Compilation compilation,
                                            StringRef processor) {
  const auto flag = llvm::find_if(compilation.flags, [&](StringRef each) {
    return each.starts_with("-m") && !processor.empty() &&
           each.split('=').second.starts_with_insensitive(processor);
  });
  if (flag == compilation.flags.end())
    return std::nullopt;
  if (const size_t dot = processor.find('.'); dot != StringRef::npos) {
    flag->erase(flag->find('=') + 1 + dot, processor.size() - dot);
  } else {
    compilation.ignoredFlags.push_back(*flag);
    compilation.flags.erase(flag);
  }
  return compilation;
}

void runClang(const Compilation &compilation,
              llvm::ArrayRef<std::string> settings, Handler handle,
              ParseOutcome &outcome, Observations &observations) {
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
  if (const auto plainer =
          withoutProcessor(compilation, parser.unknownProcessor)) {
    llvm::consumeError(std::move(outcome.errors));
    runClang(*plainer, settings, handle, outcome, observations);
    return;
  }
  observations = std::move(parser.observations);
  outcome.ignoredFlags = compilation.ignoredFlags;
  if (parser.wasHandled || outcome.errors)
    llvm::append_range(outcome.ignoredFlags, driver.flags);
  else
    outcome.errors = llvm::createStringError(
        "Clang cannot run its command: " + llvm::join(driver.complaints, "; "));
}

ParseOutcome runSafely(const Compilation &compilation,
                       llvm::ArrayRef<std::string> settings, Handler handle,
                       Observations &observations) {
  if (!compilation.problem.empty())
    return {llvm::createStringError(compilation.problem)};
  ParseOutcome outcome{llvm::Error::success()};
  llvm::CrashRecoveryContext::Enable();
  const bool survived = llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        noteBottomOfStack();
        runClang(compilation, settings, handle, outcome, observations);
      },
      StackBytes);
  if (!survived)
    outcome.errors = llvm::joinErrors(
        llvm::createStringError("Clang or the analysis crashed on this file"),
        std::move(outcome.errors));
  return outcome;
}

} // namespace

ParseOutcome parse(const Compilation &compilation,
                   llvm::ArrayRef<std::string> settings, Handler handle) {
  Observations observations;
  return runSafely(compilation, settings, handle, observations);
}

FilesRead filesReadBy(const Compilation &compilation,
                      llvm::ArrayRef<std::string> settings) {
  Observations observations;
  FilesRead read{
      .isComplete = !llvm::errorToBool(
          runSafely(compilation, settings, nullptr, observations).errors)};
  for (const auto &[question, path] :
       llvm::make_first_range(observations.answers))
    if (llvm::sys::fs::UniqueID file; question == Observations::Contents &&
                                      !llvm::sys::fs::getUniqueID(path, file))
      read.files.insert(file);
  return read;
}

} // namespace pathverify
