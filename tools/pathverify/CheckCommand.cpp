// `pathverify check`: verifies files, or all of a compilation database.
#include "CurrentFolder.h"
#include "DatabaseArgument.h"
#include "ParseAll.h"
#include "ReportArguments.h"
#include "SettingArguments.h"
#include "WholeProgram.h"
#include "advice/Lint.h"
#include "report/Assemble.h"
#include "report/Doubt.h"
#include "report/FileNames.h"
#include "rules/RuleError.h"
#include <mutex>

namespace pathverify {
namespace {

namespace cl = llvm::cl;

/// Each unused function of a header belongs to the first compilation that has
/// it, among those with the same flags. A later one that is quicker may judge
/// it too, and then loses the result, so no race shows in the report.
class Owners {
public:
  explicit Owners(llvm::ArrayRef<Compilation> compilations) {
    for (const Compilation &each : compilations) {
      llvm::hash_code all = llvm::hash_value(each.doubt);
      for (const std::string &flag : each.flags)
        if (pathFrom(each.folder, flag) != each.source)
          all = llvm::hash_combine(all, flag);
      flags.push_back(llvm::hash_combine(all, each.isCxx));
    }
  }

  bool claim(size_t compilation, size_t fingerprint) {
    const std::lock_guard lock(mutex);
    size_t &owner =
        owners.try_emplace({flags[compilation], fingerprint}, compilation)
            .first->second;
    owner = std::min(owner, compilation);
    return owner == compilation;
  }

private:
  std::vector<size_t> flags;
  std::mutex mutex;
  std::map<std::pair<size_t, size_t>, size_t> owners;
};

UnitReport reportOf(Findings &findings, const Compilation &compilation) {
  if (!compilation.doubt.empty())
    for (Result &result : findings.results)
      makeInconclusive(result, compilation.doubt);
  return {.sources = {compilation.source},
          .folder = compilation.folder,
          .options = std::move(findings.options),
          .results = std::move(findings.results),
          .properties = propertiesOf(findings.rules),
          .patterns = std::move(findings.patterns),
          .watched = std::move(findings.watched)};
}

Report checkEach(llvm::ArrayRef<Compilation> compilations,
                 llvm::ArrayRef<std::string> settings, unsigned jobs,
                 const WatchList &watchList, Lint &entries) {
  std::mutex mutex;
  std::vector<UnitReport> units(compilations.size());
  std::vector<llvm::DenseMap<size_t, size_t>> fingerprints(units.size());
  Owners owners(compilations);
  std::vector<Failure> failures = parseAll(
      compilations, settings, jobs,
      [&](size_t index, const ParsedFile &file) -> llvm::Error {
        const auto claim = [&](size_t fingerprint) {
          return owners.claim(index, fingerprint);
        };
        llvm::Expected<Findings> findings = checkTranslationUnit(
            file.context, file.preprocessor, file.macros, file.settings,
            {.isWanted = claim}, Shown::Everything, watchList);
        if (!findings)
          return findings.takeError();
        if (!findings->rules.entries.empty()) {
          const Vocabulary names =
              vocabularyOf(file.context, file.preprocessor);
          const std::lock_guard lock(mutex);
          entries.addEntries(findings->rules, names, file.compilation.folder);
        }
        units[index] = reportOf(*findings, file.compilation);
        fingerprints[index] = std::move(findings->fingerprints);
        return llvm::Error::success();
      });
  for (auto [index, unit] : llvm::enumerate(units)) {
    std::vector<Result> owned;
    for (auto [place, result] : llvm::enumerate(unit.results))
      if (const auto found = fingerprints[index].find(place);
          found == fingerprints[index].end() ||
          owners.claim(index, found->second))
        owned.push_back(std::move(result));
    unit.results = std::move(owned);
  }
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
    if (fix && isWhole)
      return llvm::createStringError(
          "--fix works on single files, and not with --whole-program");
    if (fix)
      output.wantFixes();
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    if (llvm::Error error = output.prepare())
      return error;
    auto compilations =
        database.compilationsAffectedBy(files, flags, *settings, jobs);
    if (!compilations)
      return compilations.takeError();
    const WatchList watchList = output.watchList();
    Lint entries;
    std::vector<Note> missingEntries;
    auto report =
        isWhole ? program.checkSources(*compilations, *settings, jobs,
                                       watchList, missingEntries)
                : checkEach(*compilations, *settings, jobs, watchList, entries);
    if (!report)
      return report.takeError();
    // Nothing has been proved of an entry that no file defines.
    llvm::Error errors = llvm::Error::success();
    if (files.empty() && report->failures.empty())
      for (const Note &problem : isWhole ? missingEntries : entries.problems())
        errors = llvm::joinErrors(
            std::move(errors),
            llvm::make_error<RuleError>(problem.position, problem.text));
    ExitStatus status = ExitStatus::Failed;
    errors = llvm::joinErrors(
        std::move(errors),
        output
            .deliver(std::move(*report), *settings,
                     files.empty() ? Coverage::Whole : Coverage::Part)
            .moveInto(status));
    if (errors)
      return errors;
    return status;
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
  cl::opt<bool> fix{"fix", cl::desc("Insert the releases that were forgotten"),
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
