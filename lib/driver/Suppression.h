// Honours `exclude` rules and the comments that silence a warning.
#pragma once

#include "report/Result.h"
#include "rules/RuleSet.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace pathverify {

/// Whether a comment on the line of `text` that holds `offset`, one on the line
/// before, or a pair around it silences the warnings about `property`.
bool isSilenced(llvm::StringRef text, size_t offset, llvm::StringRef property);

/// What `isSilenced` looks at: each directive, with the rest of its line.
std::vector<llvm::StringRef> silencingComments(llvm::StringRef text);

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
