// `pathverify rules`: lists and checks the rules in force.
#include "CurrentFolder.h"
#include "LintRules.h"
#include "ParseAll.h"
#include "RulesInForce.h"
#include "SettingArguments.h"
#include "report/FileNames.h"
#include "report/RuleListing.h"
#include "report/Visible.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

/// Prints each different set of rules once, under the first file that has it.
ExitStatus printRulesOfAll(llvm::ArrayRef<Compilation> compilations,
                           llvm::ArrayRef<std::string> settings) {
  std::vector<std::string> listings(compilations.size());
  const auto list = [&](size_t index, const ParsedFile &file) -> llvm::Error {
    RuleSet rules;
    if (llvm::Error error = readRulesOf(file, rules))
      return error;
    llvm::raw_string_ostream out(listings[index]);
    printRules(rules, currentFolder(), out);
    return llvm::Error::success();
  };
  const bool allParse =
      parseAll(compilations, settings, /*jobs=*/0, list).empty();

  llvm::MapVector<llvm::StringRef, std::vector<llvm::StringRef>> users;
  for (const auto &[compilation, listing] : llvm::zip(compilations, listings))
    if (!listing.empty())
      users[listing].push_back(compilation.source);
  VisibleLines out(llvm::outs());
  for (const auto &[listing, sources] : users) {
    out << "== " << nameWithin(currentFolder(), sources.front());
    if (sources.size() > 1)
      out << " and " << sources.size() - 1 << " more";
    out << "\n\n" << listing << '\n';
  }
  return allParse ? ExitStatus::Clean : ExitStatus::Failed;
}

class RulesCommand : public Command {
public:
  RulesCommand() : Command("rules", "List and check the rules in force") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    if (lint || (database.isGiven() && llvm::sys::fs::is_directory(place)))
      return runOnDatabase(*settings, flags);
    llvm::Expected<RuleSet> rules = rulesAt(place, *settings, database, flags);
    if (!rules)
      return rules.takeError();
    VisibleLines out(llvm::outs());
    printRules(*rules, currentFolder(), out);
    return ExitStatus::Clean;
  }

private:
  llvm::Expected<ExitStatus> runOnDatabase(llvm::ArrayRef<std::string> settings,
                                           const TrailingFlags &flags) const {
    std::vector<std::string> folders;
    if (place.getNumOccurrences() != 0)
      folders.push_back(place);
    auto compilations = database.compilationsOf(folders, flags);
    if (!compilations)
      return compilations.takeError();
    return lint ? lintRules(*compilations, settings)
                : printRulesOfAll(*compilations, settings);
  }

  cl::opt<std::string> place{
      cl::Positional, cl::desc("[FOLDER | RULE-FILE | SOURCE [-- FLAGS]]"),
      cl::init("."), cl::sub(subcommand)};
  cl::opt<bool> lint{
      "lint", cl::desc("Report the rules that are dead, misspelt or overlap"),
      cl::sub(subcommand)};
  DatabaseArgument database{subcommand};
  SettingArguments options{subcommand};
};

} // namespace

std::unique_ptr<Command> makeRulesCommand() {
  return std::make_unique<RulesCommand>();
}

} // namespace pathverify
