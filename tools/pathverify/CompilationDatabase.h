// Reads compile_commands.json.
#pragma once

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace pathverify {

/// How a build compiles one file. Both paths are absolute.
struct CompileCommand {
  std::string folder;
  std::string source;
  /// The compiler, perhaps after a launcher, and its arguments.
  std::vector<std::string> words;
};

/// `path` is the database or its folder. A mistake anywhere is an error, so
/// that half a database never passes for a whole one.
llvm::Expected<std::vector<CompileCommand>> readDatabase(llvm::StringRef path);

/// The nearest database in the absolute `folder` or above it, or in a `build`
/// folder of one of those.
std::optional<std::string> findDatabase(llvm::StringRef folder);

} // namespace pathverify
