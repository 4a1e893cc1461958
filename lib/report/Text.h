// A report as a compiler would print it.
#pragma once

#include "report/Report.h"
#include "report/SourceText.h"
#include "llvm/Support/SourceMgr.h"

namespace pathverify {

/// Prints a message, its line of source and a caret; in colour on a terminal.
class DiagnosticPrinter {
public:
  /// Relative file names are seen from `folder`.
  DiagnosticPrinter(std::string folder, llvm::raw_ostream &out)
      : sources(std::move(folder)), out(out) {}

  void print(llvm::SourceMgr::DiagKind kind, const Note &note);

private:
  SourceText sources;
  llvm::raw_ostream &out;
};

/// The remarks and the new warnings, then the summary.
void printText(const Report &report, llvm::raw_ostream &out);

} // namespace pathverify
