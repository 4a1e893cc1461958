// Where in a function's text a forgotten release could be written.
#pragma once

#include "extract/Extract.h"
#include "report/Result.h"
#include "clang/AST/ParentMap.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace pathverify {

/// The innermost function whose body holds `position`; null in a template.
const clang::FunctionDecl *functionAt(const Position &position,
                                      const clang::ASTContext &context);

/// One edit, for the model and for the text.
struct Mending {
  Repetition repetition;
  std::vector<Insertion> insertions;
};

class FixSites {
public:
  explicit FixSites(const clang::FunctionDecl &function);

  /// Each way to repeat one of the function's releases, or to write a new one,
  /// just before the violation, the likeliest first.
  std::vector<Mending> mendingsOf(const Violation &violation) const;

private:
  const clang::Stmt *exitAt(clang::SourceLocation place) const;
  const clang::Stmt *releaseAt(clang::SourceLocation place) const;
  bool meansTheSameAt(const clang::Stmt &release,
                      const clang::Stmt &exit) const;
  const clang::Decl *variableAt(const clang::Stmt &exit,
                                llvm::StringRef name) const;
  std::vector<Insertion> insertionsOf(const std::string &statement,
                                      const clang::Stmt &exit) const;
  Insertion insertion(clang::SourceLocation place, std::string text) const;

  const clang::FunctionDecl &function;
  const clang::ASTContext &context;
  const clang::SourceManager &sources;
  clang::ParentMap parents;
};

} // namespace pathverify
