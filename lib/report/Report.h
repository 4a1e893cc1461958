// A whole run, over any number of files, as the plain values that every format
// is written from.
#pragma once

#include "report/Messages.h"
#include "rules/PatternUse.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace pathverify {

/// A defect, once however many roots and files reach it; or, under `strict`, a
/// result that is not proved.
struct Warning {
  enum class Status : uint8_t {
    /// Shown, and counted in the exit status.
    New,
    /// By a comment or an `exclude` rule.
    Silenced,
    /// Listed in the baseline.
    Known,
  };

  /// Its indexes refer to `Report::results`.
  Message message;
  Status status = Status::New;
  /// `HASH:N`, unique in the report. See Fingerprint.h.
  std::string fingerprint;
  /// Tells apart the warnings that share a `HASH`, where it can.
  std::string context;
};

constexpr llvm::StringRef nameOf(Warning::Status status) {
  if (status == Warning::Status::New)
    return "new";
  return status == Warning::Status::Known ? "known" : "silenced";
}

struct ReasonCount {
  /// Without the places and names that differ from one result to the next.
  std::string reason;
  unsigned count = 0;
};

struct PropertySummary {
  std::string name;
  std::string description;
  /// A constraint has no results, and is listed only for `unmatched`.
  bool isConstraint = false;
  /// Numbers of roots.
  unsigned verified = 0, violated = 0, tested = 0, inconclusive = 0;
  /// Why results are inconclusive, the commonest first.
  std::vector<ReasonCount> reasons;
  /// The user's patterns that matched in no file.
  std::vector<PatternUse> unmatched;
};

/// A file that gave no results.
struct Failure {
  std::string file;
  /// One line, such as the compiler's first error.
  std::string reason;
};

struct Report {
  /// An absolute path. Files inside this folder are named relative to it, and
  /// all others by their absolute paths.
  std::string folder;
  /// The source files that gave results.
  std::set<std::string> checkedFiles;
  std::vector<Failure> failures;
  /// One for each property and root.
  std::vector<Result> results;
  /// In the order of `results`.
  std::vector<Warning> warnings;
  /// The verdicts that `remarks` asks for, in the same order.
  std::vector<Message> remarks;
  /// By name.
  std::vector<PropertySummary> summary;
  /// Whether a baseline was applied.
  bool hasBaseline = false;
  /// The baseline's warnings that this run did not give.
  unsigned absentFromRun = 0;

  size_t count(Warning::Status status) const {
    return llvm::count_if(warnings, [&](const Warning &warning) {
      return warning.status == status;
    });
  }
  const Result &resultOf(const Warning &warning) const {
    return results[warning.message.result];
  }
  /// Null for a warning that only `strict` gives.
  const Violation *violationOf(const Warning &warning) const {
    const std::optional<size_t> index = warning.message.violation;
    return index ? &resultOf(warning).violations[*index] : nullptr;
  }
};

} // namespace pathverify
