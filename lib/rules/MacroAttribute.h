#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pathverify {

/// The name of the pattern `[[macro NAME]]` among those of attributes.
inline std::string macroAttribute(llvm::StringRef macro) {
  return "macro " + macro.str();
}

} // namespace pathverify
