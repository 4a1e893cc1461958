// Source whose macros were expanded before the compile, as under distcc and
// `-save-temps`.
#pragma once

#include "report/Result.h"
#include "rules/LostMacros.h"

namespace clang {
class ASTContext;
class SourceManager;
} // namespace clang

namespace pathverify {

bool isPreprocessed(const clang::SourceManager &sources);

/// The functions whose names a macro could have too, sorted.
std::vector<std::string> declaredNames(const clang::ASTContext &context);

/// Makes the results inconclusive that a lost macro may bear on. A property
/// that has none gets one for the file, as all its events may be lost.
void doubtLostMacros(std::vector<Result> &results, const RuleSet &rules,
                     const clang::ASTContext &context);

} // namespace pathverify
