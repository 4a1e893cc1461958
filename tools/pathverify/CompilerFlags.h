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

  auto operator<=>(const Compilation &) const = default;
};

/// Expands response files, and drops launchers, other inputs, and the flags
/// that write files or set warnings. `extraFlags` come last.
Compilation compilationOf(const CompileCommand &command,
                          llvm::ArrayRef<std::string> extraFlags);

/// Whether its extension is that of a C or C++ source or header.
bool isNameOfCode(llvm::StringRef file);

} // namespace pathverify
