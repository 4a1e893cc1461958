// Fix-its for a forgotten release. One is offered only if the function, lowered
// again with it, is verified.
#pragma once

#include "extract/Extract.h"
#include "report/Result.h"
#include "rules/Options.h"

namespace pathverify {

/// Sets `Violation::fix`.
void offerFixes(clang::ASTContext &context, clang::Preprocessor &preprocessor,
                const MacroLog &macros, const RuleSet &rules, Options options,
                std::vector<Result> &results);

} // namespace pathverify
