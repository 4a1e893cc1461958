// Text to another program and back, through temporary files.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// `run` gets the paths of a file that holds `input` and of an empty one. The
/// result is what it leaves in the latter.
llvm::Expected<std::string> throughScratchFiles(
    llvm::StringRef input,
    llvm::function_ref<llvm::Error(llvm::StringRef, llvm::StringRef)> run);

} // namespace pathverify
