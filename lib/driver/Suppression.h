// Honours `exclude` rules and the comments that silence a warning.
#pragma once

#include "model/Program.h"
#include "report/Result.h"
#include "rules/RuleSet.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace pathverify {

/// A bit for each of `Program::roots`: set unless it lies in an excluded file.
llvm::BitVector includedRoots(Program &program, const RuleSet &rules,
                              clang::SourceManager &sources);
/// The same where the sources are not at hand.
llvm::BitVector
includedRoots(Program &program,
              llvm::function_ref<bool(const Position &)> isExcluded);

/// Marks the warnings that are silenced or lie in an excluded file. No verdict
/// changes.
void suppress(std::vector<Result> &results, const RuleSet &rules,
              clang::SourceManager &sources);
/// The same where the sources are not at hand.
void suppress(
    std::vector<Result> &results,
    llvm::function_ref<bool(const Position &)> isExcluded,
    llvm::function_ref<bool(const Position &, llvm::StringRef property)>
        hasComment);

} // namespace pathverify
