// A light walk over the code that a function runs.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace pathverify {

using StatementVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits parents before their children, without recursion. Default arguments
/// and implicit initialisers are included; the bodies of lambdas and operands
/// that are not evaluated are left out.
void walkStatements(const clang::Stmt *root, StatementVisitor visit);
/// The same for a body and, in a constructor, the initialisers before it.
void walkStatements(const clang::FunctionDecl &function,
                    StatementVisitor visit);

/// The lengths of variable arrays that a declaration of `type` evaluates.
void forEachBound(clang::QualType type, StatementVisitor visit);

} // namespace pathverify
