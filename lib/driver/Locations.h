// From the core's positions back to Clang's files and locations.
#pragma once

#include "support/Position.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

namespace pathverify {

/// Without `.` and `..` parts. Links are not followed.
std::string absolutePath(llvm::StringRef path,
                         const clang::SourceManager &sources);

/// The file being compiled, or the one that it was preprocessed from.
llvm::StringRef sourceName(const clang::SourceManager &sources);
/// Its absolute path.
std::string mainFilePath(const clang::SourceManager &sources);

/// Loads the file if Clang has not read it, as with a rule file. The location
/// is invalid if there is no such file.
clang::SourceLocation locate(const Position &position,
                             clang::SourceManager &sources);

} // namespace pathverify
