// A *section* is the code from an opener to the end of its block. Where not all
// paths to the faulty exit pass the opener, the release goes at each way out of
// the section, as a guard's would.
#pragma once

#include "driver/FixSpellings.h"

namespace pathverify {

/// One for each block that may be the section. There is none unless the code
/// after it is seen to do without the object, for no proof says what a lock
/// guards.
std::vector<Placement> sectionsOf(const FixSites &sites,
                                  const clang::Stmt &opener,
                                  const ReleaseText &release,
                                  llvm::StringRef object,
                                  const Analysis &analysis);

} // namespace pathverify
