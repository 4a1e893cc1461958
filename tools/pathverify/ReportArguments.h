// `--format`, `-o`, the baseline and the ratchet: from a report to the output
// and the exit status.
#pragma once

#include "Command.h"
#include "report/Baseline.h"

namespace pathverify {

/// Whether a run has looked at all the files of its project.
enum class Coverage : uint8_t { Part, Whole };

/// Whether the option, if it is given, names a file that may be written.
llvm::Error checkDestination(const llvm::cl::opt<std::string> &path);

class ReportArguments {
public:
  explicit ReportArguments(llvm::cl::SubCommand &command);

  /// Finds the mistakes in these arguments. Call it before the long work.
  llvm::Error prepare();
  /// Makes `deliver` apply the fix-its of the warnings that it shows.
  void wantFixes() { appliesFixes = true; }
  /// The functions that the ratchet needs the run to watch.
  WatchList watchList() const;
  /// Applies the baseline and writes the report. Unless that is text on
  /// standard output, the summary goes to standard error.
  llvm::Expected<ExitStatus> deliver(Report report,
                                     llvm::ArrayRef<std::string> settings,
                                     Coverage coverage) const;

private:
  using Printer = void (*)(const Report &, llvm::raw_ostream &);

  llvm::Error readBaselines();
  llvm::Error saveBaseline(const Report &report, bool isPartial,
                           WasSearched wasSearched) const;

  llvm::cl::opt<std::string> format, output, baselineFile, newBaselineFile;
  llvm::cl::opt<bool> ratchet;
  Printer printer = nullptr;
  bool appliesFixes = false;
  std::optional<Baseline> baseline;
  /// What `--write-baseline` renews, or why that cannot be read.
  Baseline previous;
  std::string previousError;
};

} // namespace pathverify
