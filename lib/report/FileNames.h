// One name for each file, whichever folder its compiler ran in.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pathverify {

/// The absolute path of `file` as seen from the absolute `folder`, without `.`
/// and `..` parts. No name, or one such as `<built-in>`, stays as it is.
std::string pathFrom(llvm::StringRef folder, llvm::StringRef file);

/// The absolute `path`, made relative if it lies inside `folder`.
std::string nameWithin(llvm::StringRef folder, llvm::StringRef path);

/// How many parts two paths have in common at their ends.
size_t sharedEnding(llvm::StringRef first, llvm::StringRef second);

} // namespace pathverify
