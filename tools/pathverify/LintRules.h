// `pathverify rules --lint`.
#pragma once

#include "Command.h"
#include "CompilerFlags.h"

namespace pathverify {

/// Prints a warning for each rule that is dead, misspelt or overlaps another.
ExitStatus lintRules(llvm::ArrayRef<Compilation> compilations,
                     llvm::ArrayRef<std::string> settings);

} // namespace pathverify
