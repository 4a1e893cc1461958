// The one entry that every front calls: a parsed file in, verdicts out.
#pragma once

#include "extract/Extract.h"
#include "report/Proofs.h"
#include "rules/LoadRules.h"
#include "rules/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class FileManager;
} // namespace clang

namespace pathverify {

struct EditMemory;

struct Findings {
  /// The absolute path of the file that was checked.
  std::string source;
  /// Those of the rules, overridden by the front's settings.
  Options options;
  RuleSet rules;
  std::vector<PatternUse> patterns;
  /// None from excluded files; the silenced ones are marked.
  std::vector<Result> results;
  /// For each result of an unused function, by its index: the fingerprint that
  /// `UnusedFunctions::isWanted` was given.
  llvm::DenseMap<size_t, size_t> fingerprints;
  /// From `watchedRoots`.
  std::vector<Result> watched;
};

/// What to do with the inline functions of included headers that nothing in the
/// file uses.
struct UnusedFunctions {
  bool areSkipped = false;
  /// If set, picks those to judge. One definition under the same rules has the
  /// same fingerprint in each file.
  llvm::function_ref<bool(size_t fingerprint)> isWanted;
};

/// What a front does with the results.
enum class Shown : uint8_t {
  Everything,
  /// As the options say: by default, only the warnings.
  Diagnostics,
};

/// Applies each `NAME` or `NAME=VALUE`, and returns an error for each bad one.
llvm::Error applySettings(llvm::ArrayRef<std::string> settings,
                          Options &options);

/// The rules for the absolute `source`, given those written in its text. With
/// no `source`, only the packs and the file that `settings` name.
llvm::Expected<RuleSet>
rulesForPath(llvm::StringRef source, llvm::ArrayRef<std::string> settings,
             std::vector<InlineRules> inlineRules = {},
             llvm::vfs::FileSystem &files = *llvm::vfs::getRealFileSystem());

/// The rules for the translation unit whose main file is `source`, as a model
/// needs them: with the properties that options disable.
llvm::Expected<RuleSet> rulesFor(clang::ASTContext &context,
                                 clang::FileManager &files,
                                 const std::string &source,
                                 llvm::ArrayRef<std::string> settings);

/// False for code with compile errors, and for a header that is being
/// precompiled: that is checked as part of each file that uses it.
bool canBeChecked(const clang::ASTContext &context);

/// The first step of a check: fills in all but the results and patterns.
llvm::Error readRulesAndOptions(clang::ASTContext &context,
                                clang::Preprocessor &preprocessor,
                                llvm::ArrayRef<std::string> settings,
                                Findings &findings);

/// Only finds out which patterns match a call, and gives no results.
llvm::Expected<Findings> matchPatterns(clang::ASTContext &context,
                                       clang::Preprocessor &preprocessor,
                                       const MacroLog &macros,
                                       llvm::ArrayRef<std::string> settings);

/// Verifies a translation unit that `canBeChecked`. `macros` comes
/// from `watchMacros`, called before the parse. The error may be a list, with a
/// `RuleError` for each mistake in the rules and annotations. An editor passes
/// the `memory` that it keeps for the file.
llvm::Expected<Findings> checkTranslationUnit(
    clang::ASTContext &context, clang::Preprocessor &preprocessor,
    const MacroLog &macros, llvm::ArrayRef<std::string> settings,
    UnusedFunctions unused = {}, Shown shown = Shown::Everything,
    const WatchList &watchList = {}, EditMemory *memory = nullptr);

} // namespace pathverify
