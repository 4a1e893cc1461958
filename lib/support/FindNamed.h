// Looks an entry up by its name.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace pathverify {

/// The place of the first that has this name; none if there is none.
template <class Index, class Named>
Index findNamed(const std::vector<Named> &all, llvm::StringRef name) {
  const auto found =
      llvm::find_if(all, [&](const Named &each) { return each.name == name; });
  return found == all.end() ? Index() : Index(found - all.begin());
}

} // namespace pathverify
