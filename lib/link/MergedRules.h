// The rules of a program: those of all its files together. A property is in
// force everywhere if it is anywhere, with every pattern that any file gives
// it.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// Two declarations of one name that differ are a `RuleError`.
llvm::Expected<RuleSet> mergeRules(llvm::ArrayRef<RuleSet> sets);

/// The `option` rules of all sets. Two values for one option are an error,
/// unless `overriding` has the option too.
llvm::Expected<std::vector<std::string>>
mergeOptions(llvm::ArrayRef<RuleSet> sets,
             llvm::ArrayRef<std::string> overriding);

/// None if `rules` has no such protocol in force.
ProtocolId protocolNamed(const RuleSet &rules, llvm::StringRef name);
TraitId traitNamed(const RuleSet &rules, llvm::StringRef name);

/// Wherever they are written.
bool hasPattern(llvm::ArrayRef<CallPattern> patterns,
                const CallPattern &pattern);
bool hasRole(const RuleSet &rules, const RoleRule &rule);

} // namespace pathverify
