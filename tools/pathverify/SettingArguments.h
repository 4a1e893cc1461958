// The options that every front has, as `--NAME[=VALUE]`.
#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <deque>

namespace pathverify {

class SettingArguments {
public:
  /// The command gives `redefined` a meaning of its own.
  explicit SettingArguments(llvm::cl::SubCommand &command,
                            llvm::StringRef redefined = {});

  /// Each as `NAME[=VALUE]`, checked, and with an absolute path for `rules`.
  llvm::Expected<std::vector<std::string>> settings() const;

private:
  std::deque<llvm::cl::list<std::string>> options;
};

} // namespace pathverify
