// The warnings that a project has accepted, so that only new ones show.
#pragma once

#include "report/Report.h"
#include "llvm/Support/Error.h"

namespace pathverify {

struct KnownWarning {
  std::string fingerprint;
  /// These only choose among warnings that share a hash, and may be empty.
  std::string file, context;
};

using Baseline = std::vector<KnownWarning>;

/// Reads what `printBaseline` wrote, or the tool's JSON or SARIF report.
llvm::Expected<Baseline> readBaseline(llvm::StringRef path);

/// Each known warning covers one of the report's with the same hash. That one
/// becomes `Known`, and is marked as suppressed in the results.
void applyBaseline(const Baseline &baseline, Report &report);

} // namespace pathverify
