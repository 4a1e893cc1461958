// The files that a GNU linker script, such as `libc.so`, adds to a link.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace pathverify {

struct LinkerScript {
  std::vector<std::string> files;
  /// Those that only the linker's own search would find.
  std::vector<std::string> notFound;
};

/// None if `text`, which was read from `path`, is no script.
std::optional<LinkerScript> readLinkerScript(llvm::StringRef text,
                                             llvm::StringRef path);

} // namespace pathverify
