// Compares the faulty calls of a warning with those that a baseline lists.
#pragma once

#include "report/Baseline.h"

namespace pathverify {

/// Shows a known warning again if a new call is to blame for it too. `told`
/// holds the violations that are shown so already.
void showNewCalls(const KnownWarning &known, Warning &warning, Report &report,
                  std::set<std::pair<size_t, size_t>> &told);

/// Of a warning that the run gave again, keeps the calls that it could not see.
void keepUnseenCalls(const KnownWarning &old, const Warning &warning,
                     llvm::StringRef folder, WasSearched wasSearched,
                     std::vector<KnownCall> &renewed);

} // namespace pathverify
