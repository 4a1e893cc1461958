// The public types are copies of the core's, which stay free to change.
#include "pathverify/Verifier.h"
#include "driver/Check.h"
#include "driver/Diagnostics.h"
#include "driver/WatchingConsumer.h"
#include "report/Wording.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

namespace pathverify {
namespace {

Verification::Place publish(const Position &position) {
  return {position.file, position.line, position.column};
}

Verification::Verdict publish(Verdict verdict) {
  switch (verdict) {
  case Verdict::Verified:
    return Verification::Verdict::Verified;
  case Verdict::Tested:
    return Verification::Verdict::Tested;
  case Verdict::Inconclusive:
    return Verification::Verdict::Inconclusive;
  case Verdict::Violated:
    return Verification::Verdict::Violated;
  }
  llvm_unreachable("unknown verdict");
}

Verification::Violation publish(const Violation &violation) {
  Verification::Violation copy{.place = publish(violation.position),
                               .message = violation.message,
                               .suppressed = violation.suppressed};
  for (const TraceStep &step : violation.trace)
    copy.trace.push_back(
        {publish(step.position), step.event, step.note, step.thread});
  return copy;
}

Verification::Result publish(const Result &result) {
  Verification::Result copy{.property = result.property,
                            .function = result.function,
                            .signature = result.signature,
                            .place = publish(result.position),
                            .verdict = publish(result.verdict),
                            .method = nameOf(result.method).str(),
                            .reason = result.reason,
                            .contract = result.contract,
                            .assumptions = result.assumptions,
                            .suppressed = result.suppressed};
  for (const Violation &violation : result.violations)
    copy.violations.push_back(publish(violation));
  return copy;
}

struct Job {
  const std::vector<std::string> &settings;
  Verification &verification;
};

class Consumer : public WatchingConsumer {
public:
  Consumer(clang::Preprocessor &preprocessor, Job job)
      : WatchingConsumer(preprocessor), job(job) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (!canBeChecked(context))
      return;
    llvm::Expected<Findings> findings =
        checkTranslationUnit(context, preprocessor, macros, job.settings);
    if (!findings) {
      reportErrors(findings.takeError(), context.getDiagnostics());
      return;
    }
    for (const Result &result : findings->results)
      job.verification.results.push_back(publish(result));
  }

private:
  Job job;
};

class Action : public clang::ASTFrontendAction {
public:
  explicit Action(Job job) : job(job) {}

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    return std::make_unique<Consumer>(compiler.getPreprocessor(), job);
  }

private:
  Job job;
};

/// <pathverify.h> lies beside this library in a build and in an installation.
std::string headerFolder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&headerFolder), &library);
  return (llvm::sys::path::parent_path(library.dli_fname) + "/../include")
      .str();
}

/// The driver finds its built-in headers from the path of its program.
std::vector<std::string> commandLine(const std::string &path,
                                     const std::vector<std::string> &flags) {
  std::vector<std::string> words{PATHVERIFY_CLANG};
  llvm::append_range(words, flags);
  words.insert(words.end(), {"-fsyntax-only", "-w",
                             "-idirafter" + headerFolder(), "--", path});
  return clang::tooling::getClangStripDependencyFileAdjuster()(words, path);
}

/// Keeps each error as one line. It counts none, or Clang would print the sum.
class ErrorText : public clang::DiagnosticConsumer {
public:
  explicit ErrorText(std::string &text) : out(text) {}

  void HandleDiagnostic(Diagnostic::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < Diagnostic::Level::Error)
      return;
    if (diagnostic.getLocation().isValid()) {
      const clang::SourceManager &sources = diagnostic.getSourceManager();
      sources.getFileLoc(diagnostic.getLocation()).print(out, sources);
      out << ": ";
    }
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    out << "error: " << message << '\n';
  }

private:
  llvm::raw_string_ostream out;
};

} // namespace

Verification verifyFile(const std::string &path,
                        const std::vector<std::string> &flags,
                        const std::vector<std::string> &options) {
  Verification verification;
  const auto files =
      llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::tooling::ToolInvocation invocation(
      commandLine(path, flags),
      std::make_unique<Action>(Job{options, verification}), files.get());
  ErrorText errors(verification.errors);
  invocation.setDiagnosticConsumer(&errors);
  invocation.run();
  if (!verification.errors.empty())
    verification.results.clear();
  return verification;
}

} // namespace pathverify
