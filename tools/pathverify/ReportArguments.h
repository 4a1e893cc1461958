// `--format`, `-o` and the baseline: from a report to the output and the exit
// status.
#pragma once

#include "Command.h"
#include "report/Baseline.h"

namespace pathverify {

class ReportArguments {
public:
  explicit ReportArguments(llvm::cl::SubCommand &command);

  /// Finds the mistakes in these arguments. Call it before the long work.
  llvm::Error prepare();
  /// Applies the baseline and writes the report. Unless that is text on
  /// standard output, the summary goes to standard error.
  llvm::Expected<ExitStatus> deliver(Report report) const;

private:
  using Printer = void (*)(const Report &, llvm::raw_ostream &);

  llvm::Error saveBaseline(const Report &report) const;

  llvm::cl::opt<std::string> format, output, baselineFile, newBaselineFile;
  Printer printer = nullptr;
  std::optional<Baseline> baseline;
};

} // namespace pathverify
