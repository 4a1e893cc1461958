// Writes the fix-its of a report into the sources.
#pragma once

#include "report/Report.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// Those of the new warnings. Each file is replaced whole or, with an error,
/// left alone. Says on `log` what it has changed.
llvm::Error applyFixes(const Report &report, llvm::raw_ostream &log);

} // namespace pathverify
