// `pathverify rules`: lists and checks the rules in force.
#include "Errors.h"
#include "RulesInForce.h"
#include "SettingArguments.h"
#include "report/RuleListing.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

class RulesCommand : public Command {
public:
  RulesCommand() : Command("rules", "List and check the rules in force") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    llvm::Expected<RuleSet> rules = rulesAt(place, *settings, database, flags);
    if (!rules)
      return rules.takeError();
    printRules(*rules, currentFolder(), llvm::outs());
    return ExitStatus::Clean;
  }

private:
  cl::opt<std::string> place{
      cl::Positional, cl::desc("[FOLDER | RULE-FILE | SOURCE [-- FLAGS]]"),
      cl::init("."), cl::sub(subcommand)};
  DatabaseArgument database{subcommand};
  SettingArguments options{subcommand};
};

} // namespace

std::unique_ptr<Command> makeRulesCommand() {
  return std::make_unique<RulesCommand>();
}

} // namespace pathverify
