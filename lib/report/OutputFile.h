// The one place where files are written.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// The file, or the one that it links to, is replaced whole or left alone. `-`
/// is standard output. The error names `path`.
llvm::Error
writeOutputFile(llvm::StringRef path,
                llvm::function_ref<void(llvm::raw_ostream &)> print);

/// Removes what `writeOutputFile` would replace.
llvm::Error removeOutputFile(llvm::StringRef path);

} // namespace pathverify
