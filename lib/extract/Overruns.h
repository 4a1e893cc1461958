// Calls that are given a member, and may write more than that.
#pragma once

#include "clang/AST/Expr.h"

namespace pathverify {

/// `later` are the arguments that follow `pointer`, which may give a length.
bool mayRunPastMember(const clang::Expr &pointer,
                      llvm::ArrayRef<const clang::Expr *> later,
                      const clang::ASTContext &context);

} // namespace pathverify
