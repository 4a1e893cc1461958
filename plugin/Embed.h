#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace pathverify {

/// Puts `model` into the object file. The code generator must not have seen the
/// end of the translation unit yet.
llvm::Error embed(llvm::StringRef model, clang::CompilerInstance &compiler);

} // namespace pathverify
