// The warnings that a project has accepted, so that only new ones show.
#pragma once

#include "report/Proofs.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// It has no line number, so that a baseline changes only when warnings do.
struct KnownWarning {
  std::string fingerprint;
  /// These only choose among warnings that share a hash, and may be empty.
  std::string file, context;
  /// For the reader.
  std::string property, message;
  /// If there are any, it covers no other faulty call.
  std::vector<KnownCall> calls;
};

KnownWarning knownWarningOf(const Warning &warning);

/// The property of a SARIF run that lists the warnings which are no results.
constexpr llvm::StringLiteral UnlistedKey = "unlistedWarnings";
/// The one that only counts them, in a log that would be too large.
constexpr llvm::StringLiteral OmittedKey = "omittedWarnings";

struct Baseline {
  std::vector<KnownWarning> warnings;
  /// None unless the ratchet has recorded them.
  std::optional<std::vector<KnownProof>> proofs;
};

/// Reads what `printBaseline` wrote, or the tool's JSON or SARIF report. With
/// `takesResults`, the results of a JSON report serve as its proofs.
llvm::Expected<Baseline> readBaseline(llvm::StringRef path,
                                      bool takesResults = false);

/// Each known warning covers one of the report's with the same hash. That one
/// becomes `Known`, and is marked as suppressed in the results. If it has a new
/// faulty call it stays `New`, and tells the path through that call.
void applyBaseline(const Baseline &baseline, Report &report);

/// The report's warnings that are not silenced, and those of `old` that it does
/// not give again and that the run had no chance to find. No baseline may
/// have been applied to `report`.
std::vector<KnownWarning> renewWarnings(llvm::ArrayRef<KnownWarning> old,
                                        Report report, WasSearched wasSearched);

} // namespace pathverify
