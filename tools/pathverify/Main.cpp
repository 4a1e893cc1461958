// The `pathverify` program: finds the command and runs it.
#include "Command.h"
#include "Errors.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"
#include <cstdlib>

namespace pathverify {
namespace {

namespace cl = llvm::cl;

constexpr const char *Overview =
    "verifies the order of events in C and C++\n\n"
    "Compiler flags go after '--'. The exit status is 0 without warnings, 1 "
    "with\nwarnings, and 2 if the job could not be done.\n";

void printVersion(llvm::raw_ostream &out) {
  out << "pathverify " PATHVERIFY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
}

llvm::Expected<ExitStatus> run(llvm::ArrayRef<const char *> arguments) {
  // These belong to the LLVM library.
  for (const auto &option : cl::getRegisteredOptions())
    if (option.second->ArgStr != "help" && option.second->ArgStr != "version")
      option.second->setHiddenFlag(cl::ReallyHidden);
  cl::SetVersionPrinter(printVersion);

  const std::unique_ptr<Command> commands[] = {
      makeCheckCommand(), makeLinkCommand(),  makeGraphCommand(),
      makePathsCommand(), makeRulesCommand(), makeSuggestCommand(),
      makeTraceCommand(),
  };

  const auto own =
      arguments.take_until([](llvm::StringRef word) { return word == "--"; });
  TrailingFlags flags;
  if (own.size() < arguments.size())
    flags.emplace(own.end() + 1, arguments.end());
  if (!cl::ParseCommandLineOptions(own.size(), own.data(), Overview,
                                   &llvm::errs()))
    return ExitStatus::Failed;

  for (const std::unique_ptr<Command> &command : commands)
    if (command->isChosen())
      return command->run(flags);
  return llvm::createStringError(
      "no command is given; 'pathverify --help' lists them");
}

/// A full disk must not pass for a clean run.
llvm::Error flushOutput() {
  llvm::outs().flush();
  const std::error_code failure = llvm::outs().error();
  llvm::outs().clear_error();
  return failure ? llvm::createFileError("standard output", failure)
                 : llvm::Error::success();
}

} // namespace
} // namespace pathverify

int main(int argc, const char **argv) {
  using namespace pathverify;
  const llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("pathverify crashed\n");
  // A cross compiler's name gives its target only if that is registered.
  llvm::InitializeAllTargetInfos();

  ExitStatus status = ExitStatus::Failed;
  llvm::Error errors = run(llvm::ArrayRef(argv, argc)).moveInto(status);
  errors = llvm::joinErrors(std::move(errors), flushOutput());
  if (errors)
    status = ExitStatus::Failed;
  printErrors(flatten(std::move(errors)));
  // A crash in one file may have left LLVM's globals unfit to be destroyed.
  std::_Exit(static_cast<int>(status));
}
