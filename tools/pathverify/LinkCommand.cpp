// `pathverify link`: verifies the program whose models are embedded in objects,
// archives, shared libraries or an executable.
#include "ReportArguments.h"
#include "SettingArguments.h"
#include "WholeProgram.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

llvm::Expected<std::vector<Input>> readAll(llvm::ArrayRef<std::string> paths) {
  llvm::Expected<std::vector<Input>> all = readInputs(paths);
  if (!all || llvm::any_of(*all, [](const Input &input) {
        return !input.models.empty();
      }))
    return all;
  return llvm::createStringError(
      "there is no model in '" + llvm::join(paths, "', '") + "'; " +
      adviceOnEmbedding(all->empty() ? Input() : all->front()));
}

class LinkCommand : public Command {
public:
  LinkCommand()
      : Command("link", "Verify the program embedded in objects, archives or "
                        "a linked binary") {}

  llvm::Expected<ExitStatus> run(const TrailingFlags &flags) override {
    if (flags)
      return llvm::createStringError("'link' takes no compiler flags");
    auto settings = options.settings();
    if (!settings)
      return settings.takeError();
    if (llvm::Error error = output.prepare())
      return error;
    auto inputs = readAll(files);
    if (!inputs)
      return inputs.takeError();
    auto report =
        program.checkLinked(*inputs, *settings, jobs, output.watchList());
    if (!report)
      return report.takeError();
    return output.deliver(std::move(*report), *settings, Coverage::Part);
  }

private:
  cl::list<std::string> files{cl::Positional, cl::OneOrMore,
                              cl::desc("FILE..."), cl::sub(subcommand)};
  cl::opt<unsigned> jobs{
      "j", cl::desc("Threads to use; by default one for each core"),
      cl::value_desc("N"), cl::Prefix, cl::sub(subcommand)};
  WholeProgram program{subcommand};
  SettingArguments options{subcommand};
  ReportArguments output{subcommand};
};

} // namespace

std::unique_ptr<Command> makeLinkCommand() {
  return std::make_unique<LinkCommand>();
}

} // namespace pathverify
