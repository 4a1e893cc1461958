#pragma once

#include "clang/AST/Expr.h"
#include <string>

namespace pathverify {

/// The expression without its casts and brackets, as in `&pool->locks[i]`.
/// Empty if it is more than a way to a variable, a member or an element.
std::string accessPath(const clang::Expr &expression);

} // namespace pathverify
