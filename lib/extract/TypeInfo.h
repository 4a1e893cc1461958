#pragma once

#include "clang/AST/ExprCXX.h"

namespace pathverify {

/// A made-up address for what `typeid` gives, the same in every file. None if
/// the type is known only at run time, or has no name in other files.
std::optional<int64_t> addressOfTypeInfo(const clang::CXXTypeidExpr &query,
                                         clang::ASTContext &context);

} // namespace pathverify
