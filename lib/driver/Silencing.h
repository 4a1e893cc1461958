// Finds the comments that silence a warning in the text of a file.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace pathverify {

/// Whether a comment on the line of `text` that holds `offset`, one on the line
/// before, or a pair around it silences the warnings about `property`.
bool isSilenced(llvm::StringRef text, size_t offset, llvm::StringRef property);

/// What `isSilenced` looks at: each directive, with the rest of its line.
std::vector<llvm::StringRef> silencingComments(llvm::StringRef text);

} // namespace pathverify
