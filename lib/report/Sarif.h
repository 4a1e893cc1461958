// A report as SARIF 2.1.0, in the form that GitHub's code scanning takes. That
// opens an alert for every result, so only the new warnings are results.
#pragma once

#include "report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

/// Reads the sources, since SARIF counts columns in characters.
void printSarif(const Report &report, llvm::raw_ostream &out);

} // namespace pathverify
