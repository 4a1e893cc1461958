// `pathverify suggest`: prints rules that the code already follows.
#include "CurrentFolder.h"
#include "DatabaseArgument.h"
#include "ParseAll.h"
#include "ReportArguments.h"
#include "SettingArguments.h"
#include "advice/Suggestions.h"
#include "report/OutputFile.h"
#include <mutex>

namespace pathverify {
namespace {

namespace cl = llvm::cl;

class SuggestCommand : public Command {
public:
  SuggestCommand()
      : Command("suggest", "Print rules that the code already follows") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    if (llvm::Error error = checkDestination(output))
      return error;
    auto compilations = database.compilationsOf(files, flags);
    if (!compilations)
      return compilations.takeError();
    const std::vector<Candidate> candidates = find(*compilations, *settings);
    const Report trial = tryOut(candidates, *compilations, *settings);
    if (llvm::Error error =
            writeOutputFile(output, [&](llvm::raw_ostream &out) {
              printSuggestions(candidates, trial, out);
            }))
      return error;
    return hasFailed ? ExitStatus::Failed : ExitStatus::Clean;
  }

private:
  std::vector<Candidate> find(llvm::ArrayRef<Compilation> compilations,
                              llvm::ArrayRef<std::string> settings) {
    std::vector<Usage> usages(compilations.size());
    std::mutex mutex;
    // Those of the first file stand for the project's.
    std::pair<size_t, RuleSet> known{SIZE_MAX, {}};
    const auto read = [&](size_t index, const ParsedFile &file) -> llvm::Error {
      Findings findings;
      if (llvm::Error error = readRulesAndOptions(
              file.context, file.preprocessor, file.settings, findings))
        return error;
      if (findings.rules.excludes(findings.source))
        return llvm::Error::success();
      usages[index] =
          usageOf(file.context, file.preprocessor, file.macros, findings.rules);
      if (const std::lock_guard lock(mutex); index < known.first)
        known = {index, std::move(findings.rules)};
      return llvm::Error::success();
    };
    hasFailed = !parseAll(compilations, settings, jobs, read).empty();
    Usage all;
    for (Usage &usage : usages)
      all.merge(std::move(usage));
    return findCandidates(all, known.second);
  }

  Report tryOut(llvm::ArrayRef<Candidate> candidates,
                std::vector<Compilation> compilations,
                llvm::ArrayRef<std::string> settings) {
    std::erase_if(compilations, [&](const Compilation &compilation) {
      return llvm::none_of(candidates, [&](const Candidate &candidate) {
        return candidate.sources.contains(compilation.source);
      });
    });
    std::vector<UnitReport> units(compilations.size());
    const auto verify = [&](size_t index, const ParsedFile &file) {
      units[index].folder = file.compilation.folder;
      return tryCandidates(file.context, file.preprocessor, file.macros,
                           file.settings, candidates)
          .moveInto(units[index].results);
    };
    hasFailed |= !parseAll(compilations, settings, jobs, verify).empty();
    return assemble(std::move(units), {}, currentFolder());
  }

  cl::list<std::string> files{cl::Positional, cl::desc("[FILE...] [-- FLAGS]"),
                              cl::sub(subcommand)};
  DatabaseArgument database{subcommand};
  cl::opt<unsigned> jobs{
      "j", cl::desc("Files to read at once; by default one for each core"),
      cl::value_desc("N"), cl::Prefix, cl::sub(subcommand)};
  cl::opt<std::string> output{"o", cl::desc("Write the rules to this file"),
                              cl::value_desc("file"), cl::init("-"),
                              cl::sub(subcommand)};
  SettingArguments options{subcommand};
  bool hasFailed = false;
};

} // namespace

std::unique_ptr<Command> makeSuggestCommand() {
  return std::make_unique<SuggestCommand>();
}

} // namespace pathverify
