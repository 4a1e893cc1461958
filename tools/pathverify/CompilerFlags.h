// From a build's command, for GCC or Clang, to the flags that a parse needs.
#pragma once

#include "CompilationDatabase.h"
#include "llvm/ADT/ArrayRef.h"
#include <compare>

namespace pathverify {

/// One way to parse one file. Both paths are absolute.
struct Compilation {
  enum class Kind : uint8_t { Source, Header, OtherLanguage };

  std::string source;
  std::string folder;
  /// For Clang's driver, with the source among them.
  std::vector<std::string> flags;
  Kind kind = Kind::Source;
  /// Why it cannot be parsed at all, if so.
  std::string problem;
  /// Why the parse may not be of the program that is built, if so.
  std::string doubt;
  /// Those of the build's flags that are not among `flags`, though they matter.
  std::vector<std::string> ignoredFlags;
  /// The build's compiler, as the command names it, until it has been asked for
  /// its target, include folders and types.
  std::string compiler;
  /// The flags that bear on its answers. Only `-specs=` can name a program.
  std::vector<std::string> targetFlags;
  /// Its target is not that of this machine, going by its name.
  bool isCross = false;
  bool isCxx = false;

  auto operator<=>(const Compilation &) const = default;
};

/// Expands response files, and drops launchers, other inputs, and the flags
/// that write files or set warnings. `extraFlags` come last.
Compilation compilationOf(const CompileCommand &command,
                          llvm::ArrayRef<std::string> extraFlags);

/// Whether Clang can parse for the target.
bool isKnownTarget(llvm::StringRef triple);

/// Whether its extension is that of a C or C++ source or header.
bool isNameOfCode(llvm::StringRef file);

} // namespace pathverify
