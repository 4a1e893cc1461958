// How each property fared in a run.
#pragma once

#include "report/Assemble.h"
#include "llvm/Support/raw_ostream.h"

namespace pathverify {

/// `units` give the properties and their patterns, `results` the counts.
std::vector<PropertySummary> summarise(llvm::ArrayRef<UnitReport> units,
                                       llvm::ArrayRef<Result> results);

/// "the pattern 'db_opn' of event 'open' never matched"
std::string describeUnmatched(const PatternUse &use);

/// "3 files checked, 1 failed; 2 warnings, 5 in the baseline"
std::string describeTotals(const Report &report);

/// The table that ends a run in a terminal.
void printSummary(const Report &report, llvm::raw_ostream &terminal);

/// The commonest of its names.
std::string describeNames(const ReasonCount &reason);

} // namespace pathverify
