// Evaluates the integer expressions that macros are made of. The parser and
// Sema cannot be asked once the translation unit has ended.
#pragma once

#include "bind/Constants.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace pathverify::binding {

/// None unless all of `words`, the spellings of tokens, make one constant.
std::optional<Constant> calculate(llvm::ArrayRef<std::string> words,
                                  const clang::ASTContext &context);

} // namespace pathverify::binding
