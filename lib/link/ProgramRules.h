// The rules that each file of a program was compiled with, and their union.
#pragma once

#include "link/SymbolTable.h"

namespace pathverify {

struct ProgramRules {
  /// The different ones.
  std::vector<RuleSet> sets;
  RuleSet merged;
};

/// `added` are the texts of rules that no file saw. Fills in the `ruleSet` of
/// each file, and the renumberings of its protocols and traits.
llvm::Expected<ProgramRules>
loadProgramRules(llvm::MutableArrayRef<LinkedFile> files,
                 llvm::ArrayRef<RuleText> added);

/// A copy of `rules.merged` with automata of its own, which another thread may
/// use.
RuleSet independentCopy(const ProgramRules &rules);

} // namespace pathverify
