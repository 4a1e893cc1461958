// What every command of the tool is. To add one, derive from `Command` in a
// file of its own, declare its maker here, and list that in Main.cpp.
#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <optional>

namespace pathverify {

enum class ExitStatus : uint8_t { Clean, Warnings, Failed };

/// What follows `--` on the command line, if that is there.
using TrailingFlags = std::optional<std::vector<std::string>>;

/// Its arguments are members, each made with `llvm::cl::sub(subcommand)`.
class Command {
public:
  Command(llvm::StringRef name, llvm::StringRef description)
      : subcommand(name, description) {}
  virtual ~Command() = default;

  bool isChosen() const { return static_cast<bool>(subcommand); }
  /// An error is printed, and makes the status `Failed`.
  virtual llvm::Expected<ExitStatus> run(const TrailingFlags &flags) = 0;

protected:
  llvm::cl::SubCommand subcommand;
};

std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeGraphCommand();
std::unique_ptr<Command> makeLinkCommand();
std::unique_ptr<Command> makePathsCommand();
std::unique_ptr<Command> makeRulesCommand();
std::unique_ptr<Command> makeSuggestCommand();
std::unique_ptr<Command> makeTraceCommand();

} // namespace pathverify
