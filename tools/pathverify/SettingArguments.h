// The options that every front has, as `--NAME[=VALUE]`.
#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <deque>

namespace pathverify {

class SettingArguments {
public:
  explicit SettingArguments(llvm::cl::SubCommand &command);

  /// Each as `NAME[=VALUE]`, checked, and with an absolute path for `rules`.
  llvm::Expected<std::vector<std::string>> settings() const;

private:
  std::deque<llvm::cl::opt<std::string>> options;
};

} // namespace pathverify
