// Honours `exclude` rules and the comments that silence a warning.
#pragma once

#include "report/Result.h"
#include "rules/RuleSet.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace pathverify {

/// Drops the results of excluded roots, and marks the warnings that are
/// silenced or lie in an excluded file. No verdict changes.
void suppress(std::vector<Result> &results, const RuleSet &rules,
              clang::SourceManager &sources);
/// The same where the sources are not at hand.
void suppress(
    std::vector<Result> &results,
    llvm::function_ref<bool(const Position &)> isExcluded,
    llvm::function_ref<bool(const Position &, llvm::StringRef property)>
        hasComment);

} // namespace pathverify
