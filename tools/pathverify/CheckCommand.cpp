// `pathverify check`: verifies files, or all of a compilation database.
#include "CurrentFolder.h"
#include "DatabaseArgument.h"
#include "ParseAll.h"
#include "ReportArguments.h"
#include "SettingArguments.h"
#include "WholeProgram.h"
#include "report/Assemble.h"
#include "report/Doubt.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

llvm::Error checkFile(const ParsedFile &file, UnitReport &unit) {
  llvm::Expected<Findings> findings = checkTranslationUnit(
      file.context, file.preprocessor, file.macros, file.settings);
  if (!findings)
    return findings.takeError();
  if (!file.compilation.doubt.empty())
    for (Result &result : findings->results)
      makeInconclusive(result, file.compilation.doubt);
  unit = {.sources = {file.compilation.source},
          .folder = file.compilation.folder,
          .options = std::move(findings->options),
          .results = std::move(findings->results),
          .properties = propertiesOf(findings->rules),
          .patterns = std::move(findings->patterns)};
  return llvm::Error::success();
}

Report checkEach(llvm::ArrayRef<Compilation> compilations,
                 llvm::ArrayRef<std::string> settings, unsigned jobs) {
  std::vector<UnitReport> units(compilations.size());
  std::vector<Failure> failures = parseAll(
      compilations, settings, jobs, [&](size_t index, const ParsedFile &file) {
        return checkFile(file, units[index]);
      });
  return assemble(std::move(units), std::move(failures), currentFolder());
}

class CheckCommand : public Command {
public:
  CheckCommand()
      : Command("check", "Verify files, or a compilation database") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    if (json.getNumOccurrences() != 0)
      return llvm::createStringError(
          "only the plugin has the option 'json'; use --format json");
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    if (llvm::Error error = output.prepare())
      return error;
    auto compilations =
        database.compilationsAffectedBy(files, flags, *settings, jobs);
    if (!compilations)
      return compilations.takeError();
    auto report = isWhole ? program.checkSources(*compilations, *settings, jobs)
                          : checkEach(*compilations, *settings, jobs);
    if (!report)
      return report.takeError();
    return output.deliver(std::move(*report), *settings,
                          files.empty() ? Coverage::Whole : Coverage::Part);
  }

private:
  cl::list<std::string> files{cl::Positional, cl::desc("[FILE...] [-- FLAGS]"),
                              cl::sub(subcommand)};
  DatabaseArgument database{subcommand};
  cl::opt<unsigned> jobs{
      "j", cl::desc("Files to check at once; by default one for each core"),
      cl::value_desc("N"), cl::Prefix, cl::sub(subcommand)};
  /// Without this, `--json` would be read as `-j son`.
  cl::opt<std::string> json{"json", cl::ValueOptional, cl::ReallyHidden,
                            cl::sub(subcommand)};
  cl::opt<bool> isWhole{
      "whole-program",
      cl::desc("Link the files, and follow calls between them"),
      cl::sub(subcommand)};
  WholeProgram program{subcommand};
  SettingArguments options{subcommand};
  ReportArguments output{subcommand};
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() {
  return std::make_unique<CheckCommand>();
}

} // namespace pathverify
