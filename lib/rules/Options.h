#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <vector>

namespace pathverify {

/// What users set with plugin arguments or `option` rules.
struct Options {
  enum class Method : uint8_t { Auto, Propagate, Paths, Test };

  std::string rulesFile;
  std::string jsonPath;
  bool remarks = false;
  bool strict = false;
  bool noError = false;
  /// Globs over properties: those that are off, and those whose warnings fail
  /// nothing.
  std::vector<std::string> disabled, spared;
  /// Keep the file's model in its object file.
  bool embed = false;
  Method method = Method::Auto;
  bool variableConstraints = true;
  /// The most tuples that one property may visit in one root.
  unsigned budget = 100'000;
  /// The most loops that path testing inserts into one path.
  unsigned loops = 16;

  /// No user sets this. Without it, a root that can get no warning gets no
  /// result.
  bool reportsProofs = true;

  /// Applies one `NAME` or `NAME=VALUE`.
  llvm::Error set(llvm::StringRef setting);
  bool disables(llvm::StringRef property) const;
  bool spares(llvm::StringRef property) const;
};

} // namespace pathverify
