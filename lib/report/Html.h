// A report as one page, with no script and nothing to fetch.
#pragma once

#include "report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

/// Reads the sources that the warnings point into.
void printHtml(const Report &report, llvm::raw_ostream &out);

} // namespace pathverify
