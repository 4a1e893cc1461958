// A whole run, over any number of files, as the plain values that every format
// is written from.
#pragma once

#include "report/Messages.h"
#include "rules/PatternUse.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace pathverify {

/// A call that is to blame for a warning in a helper. See FaultyCalls.h.
struct KnownCall {
  /// The file and the function that make the call.
  std::string file, function;
  std::string hash;

  auto operator<=>(const KnownCall &) const = default;
};

struct FaultyCall {
  KnownCall name;
  Position position;
  /// The indexes of each result, and of the violation in it, that go through
  /// it.
  std::vector<std::pair<size_t, size_t>> violations;
};

/// A defect, once however many roots and files reach it; or, under `strict`, a
/// result that is not proved; or what the ratchet has found.
struct Warning {
  enum class Status : uint8_t {
    /// Shown, and counted in the exit status.
    New,
    /// By a comment or an `exclude` rule.
    Silenced,
    /// Listed in the baseline.
    Known,
  };
  /// What the ratchet warns of.
  enum class Slip : uint8_t { None, LostProof, ChangedContract };

  /// Its indexes refer to `Report::results`.
  Message message;
  Status status = Status::New;
  /// `HASH:N`, unique in the report. See Fingerprint.h.
  std::string fingerprint;
  /// What `HASH` is made of.
  std::vector<std::string> hashed;
  /// Tells apart the warnings that share a `HASH`, where it can.
  std::string context;
  /// Empty if the function that holds the defect is itself at fault.
  std::vector<FaultyCall> calls;
  Slip slip = Slip::None;
};

/// The field that holds a `Slip` in JSON and SARIF.
constexpr llvm::StringLiteral RatchetKey = "ratchet";

constexpr llvm::StringRef nameOf(Warning::Slip slip) {
  return slip == Warning::Slip::LostProof ? "lost-proof" : "changed-contract";
}

constexpr llvm::StringRef nameOf(Warning::Status status) {
  if (status == Warning::Status::New)
    return "new";
  return status == Warning::Status::Known ? "known" : "silenced";
}

struct ReasonCount {
  /// Without the places and names that differ from one result to the next.
  std::string reason;
  unsigned count = 0;
  /// What its results have in quotes, each once, with how many have it.
  std::map<std::string, unsigned> names;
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

/// A root on the `WatchList`, for one property that is in force there.
struct WatchedRoot {
  /// It has no verdict, and is `suppressed` if a warning at its name would be.
  Result blank;
  bool isSpared = false;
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
  /// For each of them, the source file that gave it; empty for a linked
  /// program.
  std::vector<std::string> sources;
  std::vector<WatchedRoot> watched;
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
  /// The baseline's proofs whose functions this run looked for in vain.
  unsigned absentProofs = 0;

  void sortWarnings() {
    llvm::sort(warnings, [](const Warning &a, const Warning &b) {
      return std::tie(a.message.result, a.message.violation, a.slip,
                      a.fingerprint) < std::tie(b.message.result,
                                                b.message.violation, b.slip,
                                                b.fingerprint);
    });
  }
  llvm::StringRef sourceOf(size_t result) const {
    return result < sources.size() ? sources[result] : llvm::StringRef();
  }
  size_t count(Warning::Status status) const {
    return llvm::count_if(warnings, [&](const Warning &warning) {
      return warning.status == status;
    });
  }
  const Result &resultOf(const Warning &warning) const {
    return results[warning.message.result];
  }
  /// Null for a warning that only `strict` or the ratchet gives.
  const Violation *violationOf(const Warning &warning) const {
    const std::optional<size_t> index = warning.message.violation;
    return index ? &resultOf(warning).violations[*index] : nullptr;
  }
};

} // namespace pathverify
