// Finds, reads and checks the rules for one source file.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace pathverify {

/// The text between the parentheses of one `PV_RULES(...)`.
using InlineRules = RuleText;

struct RuleSources {
  /// `.pathverify` files are looked for above it; empty for no search.
  std::string sourceFile;
  /// Read instead of any `.pathverify`, unless empty.
  std::string rulesFile;
  std::vector<InlineRules> inlineRules;
};

/// The default packs and `sources`, merged. A mistake in a rule is a
/// `RuleError`; a `rulesFile` that cannot be read is a plain error.
llvm::Expected<RuleSet> loadRules(const RuleSources &sources,
                                  llvm::vfs::FileSystem &files);

/// The rules again whose `texts` these are, without reading any file.
/// Their paths must be absolute.
llvm::Expected<RuleSet> reloadRules(llvm::ArrayRef<RuleText> texts);

} // namespace pathverify
