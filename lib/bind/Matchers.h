// The binder's AST matchers, kept in one file because they compile slowly.
#pragma once

#include <vector>

namespace clang {
class ASTContext;
class Expr;
class Stmt;
} // namespace clang

namespace pathverify::binding {

/// Each `(void)sizeof("...")` in `code`, the shape of a statement marker.
std::vector<const clang::Stmt *>
findDiscardedStrings(const clang::Stmt &code, clang::ASTContext &context);

/// The places in some code at which a variable or field can gain a trait.
struct Initialisations {
  struct Assignment {
    const clang::Expr *target = nullptr, *value = nullptr;
  };
  /// With constructions.
  std::vector<const clang::Expr *> calls;
  std::vector<Assignment> assignments;
  std::vector<const clang::Expr *> lists;
};

void findInitialisations(const clang::Stmt &code, Initialisations &found);

} // namespace pathverify::binding
