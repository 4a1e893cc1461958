// The rules that apply at a place, for the commands that verify nothing.
#pragma once

#include "DatabaseArgument.h"
#include "Parse.h"
#include "rules/LoadRules.h"

namespace pathverify {

/// Those of a parsed file, with its `PV_RULES`. Its annotations are checked.
llvm::Error readRulesOf(const ParsedFile &file, RuleSet &rules);

/// `place` is a folder, a rule file, or a source file.
llvm::Expected<RuleSet> rulesAt(const std::string &place,
                                std::vector<std::string> settings,
                                const DatabaseArgument &database,
                                const TrailingFlags &flags);

} // namespace pathverify
