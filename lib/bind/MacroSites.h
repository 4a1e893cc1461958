// Finds the statements that macro expansions became.
#pragma once

#include "bind/MacroLog.h"
#include "llvm/ADT/SmallVector.h"
#include <memory>

namespace clang {
class ASTContext;
class Decl;
class Expr;
class Stmt;
} // namespace clang

namespace pathverify::binding {

/// One copy of an expansion in the AST. A macro that repeats its argument
/// makes several, and so does a template.
struct MacroSite {
  const MacroLog::Expansion *expansion = nullptr;
  /// The outermost statement that lies wholly in the expansion; of several,
  /// the first with the most arguments. For an empty one, the `;` after it.
  const clang::Stmt *statement = nullptr;
  /// Where each argument stands in `statement`; null if nowhere.
  std::vector<const clang::Expr *> arguments;
  /// The outermost statements that came from arguments, in all statements.
  std::vector<const clang::Stmt *> argumentCopies;
  std::vector<const clang::Stmt *> otherStatements;
  const clang::Stmt *lastStatement = nullptr;
  /// The expansions whose definitions use this macro.
  llvm::SmallVector<const MacroLog::Expansion *, 1> users;
};

/// Finds where the `wanted` expansions of `log` stand.
class MacroSites {
public:
  MacroSites(const MacroLog &log,
             llvm::ArrayRef<const MacroLog::Expansion *> wanted,
             const clang::ASTContext &context);
  ~MacroSites();

  /// Those in the code of `decl`, in the order of the log.
  std::vector<MacroSite> in(const clang::Decl &decl) const;

private:
  class Finder;
  std::unique_ptr<const Finder> finder;
};

/// The function-like macros that `token` came out of.
llvm::SmallVector<llvm::StringRef, 2>
macrosBehind(clang::SourceLocation token, const clang::ASTContext &context);

} // namespace pathverify::binding
