// Parses one file with Clang, on any thread.
#pragma once

#include "CompilerFlags.h"
#include "driver/Check.h"
#include "whole/Observations.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <set>

namespace pathverify {

/// A file that compiled without errors. Nothing in it outlives the handler.
struct ParsedFile {
  const Compilation &compilation;
  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  const MacroLog &macros;
  /// Those that the build gives the plugin, then the tool's own.
  std::vector<std::string> settings;
  /// All that has been read so far, by the handler too.
  const Observations &observations;
};

struct ParseOutcome {
  /// The compiler's errors, or else the handler's.
  llvm::Error errors;
  /// The flags that Clang does not take, such as those of GCC alone.
  std::vector<std::string> ignoredFlags;
};

/// Prints nothing and writes no file. A crash is an error like any other.
ParseOutcome parse(const Compilation &compilation,
                   llvm::ArrayRef<std::string> settings,
                   llvm::function_ref<llvm::Error(const ParsedFile &)> handle);

/// What a compile depends on.
struct FilesRead {
  /// Its source, headers and rule files.
  std::set<llvm::sys::fs::UniqueID> files;
  /// False if an error may have hidden some.
  bool isComplete = false;
};

/// Only preprocesses.
FilesRead filesReadBy(const Compilation &compilation,
                      llvm::ArrayRef<std::string> settings);

} // namespace pathverify
