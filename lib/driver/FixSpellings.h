// The ways to write a forgotten release.
#pragma once

#include "driver/FixSites.h"
#include "extract/Extract.h"
#include "transfer/Analysis.h"

namespace pathverify {

struct ReleaseText {
  const clang::Stmt *statement;
  std::string text;
  /// The function that `statement` is taken from.
  const clang::FunctionDecl *home;
};

/// The likeliest first: as the function releases that object, as the file
/// pairs a release with the same `opener`, and as the rules name one. `opener`
/// may be null.
std::vector<ReleaseText>
spellingsFor(const FixSites &sites, const Violation &violation,
             const clang::Stmt *opener, Analysis &analysis,
             llvm::ArrayRef<const clang::FunctionDecl *> definitions);

/// Whether an opener has succeeded: a pointer is not null, and a number is not
/// -1.
struct HandleTest {
  const clang::Expr *handle, *condition;
  std::string text;
};

/// None unless the release is given the handle as a pointer or a signed number.
std::optional<HandleTest> handleTestFor(const ReleaseText &release,
                                        llvm::StringRef object,
                                        const FixSites &sites);

/// None if the text would mean something else at `exit`.
std::optional<Repetition> repetitionAt(const clang::Stmt &exit,
                                       const ReleaseText &release,
                                       const FixSites &sites,
                                       clang::Preprocessor &preprocessor);

} // namespace pathverify
