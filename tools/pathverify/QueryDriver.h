// `--query-driver`: what the build's own compiler takes for granted.
#pragma once

#include "CompilerFlags.h"
#include <map>

namespace pathverify {

class DriverQueries {
public:
  /// Over absolute paths. `*` stays within a name, and `**` does not.
  explicit DriverQueries(std::vector<std::string> globs)
      : globs(std::move(globs)) {}

  /// Gives it the target, include folders and types of its compiler, if a glob
  /// matches that. No other program is run.
  void complete(Compilation &compilation);

private:
  struct Answer {
    /// The build's own flags go between these.
    std::vector<std::string> firstFlags, lastFlags;
    std::string doubt, problem;
  };

  static llvm::Error ask(std::vector<std::string> command, Answer &answer);

  std::vector<std::string> globs;
  /// By the compiler's path and its arguments.
  std::map<std::vector<std::string>, Answer> answers;
};

/// The absolute path of its compiler; empty if that is not on the `PATH`.
std::string pathOfCompiler(const Compilation &compilation);

} // namespace pathverify
