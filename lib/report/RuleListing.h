// The rules in force, as a list for people.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

/// Files inside the absolute `folder` are named relative to it. The patterns of
/// the built-in packs are left to the manual.
void printRules(const RuleSet &rules, llvm::StringRef folder,
                llvm::raw_ostream &out);

} // namespace pathverify
