// `pathverify trace`: tries a rule on a sequence of events.
#include "RulesInForce.h"
#include "SettingArguments.h"
#include "report/Trial.h"
#include "report/Visible.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

ExitStatus statusOfTrial(Trial::Outcome outcome) {
  if (outcome == Trial::Outcome::Undecided)
    return ExitStatus::Failed;
  return outcome == Trial::Outcome::Rejected ? ExitStatus::Warnings
                                             : ExitStatus::Clean;
}

class TraceCommand : public Command {
public:
  TraceCommand() : Command("trace", "Try a rule on a sequence of events") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    llvm::Expected<RuleSet> rules = rulesAt(place, *settings, database, flags);
    if (!rules)
      return rules.takeError();
    llvm::Expected<Trial> trial = tryEvents(*rules, property, trait, events);
    if (!trial)
      return trial.takeError();
    VisibleLines out(llvm::outs());
    printTrial(*trial, out);
    return statusOfTrial(trial->outcome);
  }

private:
  cl::list<std::string> events{cl::Positional, cl::desc("[EVENT...]"),
                               cl::sub(subcommand)};
  cl::opt<std::string> property{
      "property", cl::desc("The property or constraint to try"),
      cl::value_desc("name"), cl::Required, cl::sub(subcommand)};
  cl::opt<std::string> trait{
      "trait", cl::desc("Use the body for objects with this trait"),
      cl::value_desc("name"), cl::sub(subcommand)};
  cl::opt<std::string> place{
      "at", cl::desc("Use the rules of this folder or source file"),
      cl::value_desc("path"), cl::init("."), cl::sub(subcommand)};
  DatabaseArgument database{subcommand};
  SettingArguments options{subcommand};
};

} // namespace

std::unique_ptr<Command> makeTraceCommand() {
  return std::make_unique<TraceCommand>();
}

} // namespace pathverify
