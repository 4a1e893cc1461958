// A report as SARIF 2.1.0.
#pragma once

#include "report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

/// Reads the sources, since SARIF counts columns in characters.
void printSarif(const Report &report, llvm::raw_ostream &out);

} // namespace pathverify
