// What the rules cannot see in text whose macros are already expanded.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

struct LostMacro {
  /// None for a `sync` rule, which concerns every property.
  ProtocolId protocol;
  /// For an inconclusive result.
  std::string reason;
};

/// One for each protocol with a pattern of the user's that may name a macro of
/// `source`, since it is a glob or none of the `declared` functions.
std::vector<LostMacro> lostMacros(const RuleSet &rules, llvm::StringRef source,
                                  llvm::ArrayRef<std::string> declared);

} // namespace pathverify
