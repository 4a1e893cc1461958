// From a build's options, as Clang has read them, to those of a mere parse.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace pathverify {

/// Afterwards it warns of nothing, writes nothing into the build, and needs
/// nothing that the build makes for its own compiler. `folder` is where the
/// build runs it.
void reduceToParse(clang::CompilerInvocation &invocation,
                   llvm::StringRef folder);

} // namespace pathverify
