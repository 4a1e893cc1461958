// Globs: `*`, `?`, `[a-z]`, `[!a-z]`, and a backslash before a literal.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pathverify {

/// `*` matches any characters.
bool globMatchesName(llvm::StringRef glob, llvm::StringRef name);

/// `*` stays within one component, and `**` spans any number of them. A glob
/// that matches a folder matches all that is in it.
bool globMatchesPath(llvm::StringRef glob, llvm::StringRef path);

/// The glob that matches only `text`.
std::string escapeGlob(llvm::StringRef text);

} // namespace pathverify
