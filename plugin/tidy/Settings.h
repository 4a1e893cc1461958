// From clang-tidy's `CheckOptions` to the settings that every front passes on.
#pragma once

#include "clang-tidy/ClangTidyOptions.h"

namespace pathverify {

constexpr llvm::StringLiteral TidyCheckName = "pathverify-protocol";
constexpr llvm::StringLiteral TidyOptionNames[] = {
    "rules",  "remarks",     "strict", "disable", "no-error",
    "method", "constraints", "budget", "loops"};

using CheckOptions = clang::tidy::ClangTidyOptions::OptionMap;

/// A `NAME=VALUE` for each of the check's options that is not empty, and for
/// each entry of those that are lists.
llvm::Expected<std::vector<std::string>>
settingsFrom(const CheckOptions &given, llvm::StringRef source,
             llvm::vfs::FileSystem &files);

/// Whether a list such as `Checks` takes in `property`. The last glob decides
/// that matches either its own name or the check's.
bool listTakesIn(llvm::StringRef globs, llvm::StringRef property);

/// Lists every option in `all`, for `--dump-config`. Those not given are empty:
/// a default there would override the rules.
void listOptions(const CheckOptions &given, CheckOptions &all);

} // namespace pathverify
