// A function's text, as far as a fix-it reads it and adds to it.
#pragma once

#include "report/Result.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace pathverify {

clang::SourceLocation locationOf(const Position &position);

/// The code that the warning quotes for the object, or for its array.
llvm::StringRef nameOfForgotten(const Violation &violation);

/// Outer ones first, with none of the system's and none that a macro defines.
std::vector<const clang::FunctionDecl *>
definitionsIn(const clang::ASTContext &context);

/// The innermost function whose body holds `position`; null in a template.
const clang::FunctionDecl *
functionAt(const Position &position,
           llvm::ArrayRef<const clang::FunctionDecl *> definitions);

bool anyPart(const clang::Stmt *whole,
             llvm::function_ref<bool(const clang::Stmt &)> test);

/// Whether this node, apart from its children, may touch what a lock guards.
bool mayBeGuarded(const clang::Stmt &part);
/// The same with its children.
bool hasGuardedPart(const clang::Stmt &statement);

/// Statements, before which a release goes, and blocks, at whose ends it does.
using Placement = std::vector<const clang::Stmt *>;

class FixSites {
public:
  explicit FixSites(const clang::FunctionDecl &function);

  /// A jump or an assignment that reads nothing guarded, or the block whose
  /// closing brace is there.
  const clang::Stmt *exitAt(const Position &position) const;
  /// The call, or all of the macro that makes it.
  const clang::Stmt *callAt(const Position &position) const;
  /// The local variable or parameter that `name` means there, if any.
  const clang::NamedDecl *variableAt(const clang::Stmt &exit,
                                     llvm::StringRef name) const;
  /// Whether a pointer that a call has got from `handle`, and that may
  /// end with it, is used at `exit` or after it.
  bool isLentPast(const clang::Stmt &exit, llvm::StringRef handle) const;
  /// Whether the variable that `handle` means at `exit` is a parameter, or is
  /// ever set to a copy, so that it may hold what is another's to release.
  bool mayBeBorrowed(const clang::Stmt &exit, llvm::StringRef handle) const;
  /// Whether it is a local variable that only gets the results of calls, and is
  /// only passed to calls.
  bool isNeverTested(const clang::Expr &handle) const;
  /// Empty if it is a part of a macro.
  llvm::StringRef textOf(const clang::Stmt &statement) const;
  /// Empty if nothing can be written there.
  std::vector<Insertion> insertionsOf(const std::string &statement,
                                      const clang::Stmt &exit) const;

  const clang::FunctionDecl &function;
  const clang::ASTContext &context;
  const clang::SourceManager &sources;
  const clang::ParentMap parents;

private:
  Insertion insertion(clang::SourceLocation place, std::string text) const;
};

} // namespace pathverify
