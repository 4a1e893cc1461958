// A release that a function has nowhere, made from what it does have.
#pragma once

#include "report/Result.h"

#include "clang/AST/Expr.h"

namespace pathverify {

struct NewCall {
  const clang::Expr *call;
  std::string text;
};

/// Calls of the releasers on the forgotten object, as `function` spells that.
/// The one whose name is nearest to `opener` comes first.
std::vector<NewCall> newReleasesFor(const clang::FunctionDecl &function,
                                    const Violation &violation,
                                    llvm::ArrayRef<std::string> releasers,
                                    llvm::StringRef opener);

} // namespace pathverify
