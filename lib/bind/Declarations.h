// Walks that visit declarations without entering statements or types, which
// makes them far cheaper than a full traversal of the AST.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class ASTContext;
class Decl;
class Stmt;
} // namespace clang

namespace pathverify::binding {

enum class Walk : uint8_t { Enter, Skip, Stop };

/// Visits every declaration in source order, with local ones, friends and the
/// instances of templates. `Walk::Skip` leaves out what a declaration holds.
void walkDeclarations(const clang::ASTContext &context,
                      llvm::function_ref<Walk(const clang::Decl &)> visit);

/// The body and initialisers that belong to `decl` and to nothing inside it.
llvm::SmallVector<const clang::Stmt *, 2> codeOf(const clang::Decl &decl);

bool isInSystemHeader(const clang::Decl &decl);

} // namespace pathverify::binding
