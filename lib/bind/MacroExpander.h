// Expands a macro after the parse, when the preprocessor has stopped.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace pathverify::binding {

/// Tokens, by their spellings.
using Words = std::vector<std::string>;

/// What `name` expands to with the last definition of each macro: itself if it
/// is no object-like macro, and none if the expansion is out of all proportion.
std::optional<Words> expandName(llvm::StringRef name,
                                clang::Preprocessor &preprocessor);

/// What the program calls `qualifiedName`, if a macro renames its last part.
std::optional<std::string> renamedByMacro(llvm::StringRef qualifiedName,
                                          clang::Preprocessor &preprocessor);

} // namespace pathverify::binding
