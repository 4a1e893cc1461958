// The names by which GitHub's code scanning follows a line from one commit to
// the next. Its upload action complains of any other.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace pathverify {

/// A `HASH:N` for each line of `text`, where N counts the lines with that hash.
std::vector<std::string> lineHashesOf(llvm::StringRef text);

} // namespace pathverify
