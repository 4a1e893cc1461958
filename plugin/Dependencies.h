// Makes a build system compile a file again when its rules change.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace pathverify {

/// Adds `files` to the dependency file that `-MD` or `-MMD` asked for, if any.
void addDependencies(llvm::ArrayRef<std::string> files,
                     clang::Preprocessor &preprocessor);

} // namespace pathverify
