#include "ReportArguments.h"
#include "CompilerFlags.h"
#include "driver/Check.h"
#include "report/ApplyFixes.h"
#include "report/Html.h"
#include "report/Json.h"
#include "report/OutputFile.h"
#include "report/Ratchet.h"
#include "report/Sarif.h"
#include "report/Summary.h"
#include "report/Text.h"
#include "report/Visible.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

struct Format {
  /// Also the extension of its files.
  llvm::StringLiteral name;
  void (*print)(const Report &, llvm::raw_ostream &);
};

constexpr Format Formats[] = {
    {"text", printText},
    {"json", printJson},
    {"sarif", printSarif},
    {"html", printHtml},
};

const Format *formatNamed(llvm::StringRef name) {
  const Format *found = llvm::find_if(
      Formats, [&](const Format &format) { return format.name == name; });
  return found == std::end(Formats) ? nullptr : found;
}

llvm::Error cannotWrite(llvm::StringRef path, const llvm::Twine &why) {
  return llvm::createStringError("cannot write '" + path + "': " + why);
}

ExitStatus statusOfReport(const Report &report) {
  if (!report.failures.empty())
    return ExitStatus::Failed;
  const auto fails = [](const Warning &warning) {
    return warning.status == Warning::Status::New && !warning.message.isSpared;
  };
  return llvm::any_of(report.warnings, fails) ? ExitStatus::Warnings
                                              : ExitStatus::Clean;
}

} // namespace

llvm::Error checkDestination(const cl::opt<std::string> &path) {
  if (path.getNumOccurrences() == 0)
    return llvm::Error::success();
  if (path.empty() || fs::is_directory(path))
    return cannotWrite(path, "it is not the name of a file");
  // As after `-o *.c`, where the report's name was forgotten.
  if (isNameOfCode(path))
    return cannotWrite(path, "it is the name of a source file");
  if (const llvm::StringRef folder = llvm::sys::path::parent_path(path);
      !folder.empty() && !fs::is_directory(folder))
    return cannotWrite(path, "there is no folder '" + folder + "'");
  return llvm::Error::success();
}

ReportArguments::ReportArguments(cl::SubCommand &command)
    : format("format",
             cl::desc("text, json, sarif or html; by default as -o ends"),
             cl::value_desc("name"), cl::sub(command)),
      output("o", cl::desc("Write the report to this file"),
             cl::value_desc("file"), cl::init("-"), cl::sub(command)),
      baselineFile("baseline",
                   cl::desc("Show only the warnings that this file lacks"),
                   cl::value_desc("file"), cl::sub(command)),
      newBaselineFile("write-baseline",
                      cl::desc("Accept all warnings, and list them here"),
                      cl::value_desc("file"), cl::sub(command)),
      ratchet("ratchet",
              cl::desc("Record proofs and contracts in the baseline, and warn "
                       "when one is lost or changed"),
              cl::sub(command)) {}

llvm::Error ReportArguments::prepare() {
  const Format *chosen =
      formatNamed(format.getNumOccurrences() != 0
                      ? llvm::StringRef(format)
                      : llvm::StringRef(output).rsplit('.').second);
  if (!chosen && format.getNumOccurrences() != 0)
    return llvm::createStringError(
        "unknown format '" + format + "'; the formats are " +
        llvm::join(llvm::map_range(Formats,
                                   [](const Format &one) { return one.name; }),
                   ", "));
  printer = chosen ? chosen->print : printText;

  if (llvm::Error error = llvm::joinErrors(checkDestination(output),
                                           checkDestination(newBaselineFile)))
    return error;
  return readBaselines();
}

llvm::Error ReportArguments::readBaselines() {
  const bool reads = baselineFile.getNumOccurrences() != 0;
  if (ratchet && !reads && newBaselineFile.empty())
    return llvm::createStringError(
        "--ratchet needs --baseline or --write-baseline");
  if (reads) {
    if (llvm::Error error =
            readBaseline(baselineFile, ratchet).moveInto(baseline))
      return error;
    // A ratchet that holds nothing would pass every change.
    if (ratchet && !baseline->proofs && newBaselineFile.empty())
      return llvm::createStringError(
          "the baseline '" + baselineFile +
          "' records no proofs; write one with --ratchet --write-baseline");
  }
  if (newBaselineFile.empty())
    return llvm::Error::success();
  if (uint64_t size = 0; fs::is_regular_file(newBaselineFile) &&
                         !fs::file_size(newBaselineFile, size) && size != 0)
    if (llvm::Error error = readBaseline(newBaselineFile).moveInto(previous))
      previousError = llvm::toString(std::move(error));
  if (baseline) {
    previousError.clear();
    previous.warnings = baseline->warnings;
    if (baseline->proofs)
      previous.proofs = baseline->proofs;
  }
  return llvm::Error::success();
}

WatchList ReportArguments::watchList() const {
  const Baseline &old = baseline && baseline->proofs ? *baseline : previous;
  return ratchet && old.proofs ? WatchList(*old.proofs) : WatchList();
}

llvm::Error ReportArguments::saveBaseline(const Report &report, bool isPartial,
                                          WasSearched wasSearched) const {
  if (!report.failures.empty())
    return cannotWrite(newBaselineFile,
                       "it would lack the files that were not checked");
  if (isPartial && !previousError.empty())
    return llvm::createStringError(previousError);
  // Only the ratchet accepts the loss of a proof.
  Baseline renewed{renewWarnings(previous.warnings, report, wasSearched),
                   previous.proofs};
  if (ratchet)
    renewed.proofs =
        renewProofs(previous.proofs.value_or(std::vector<KnownProof>()), report,
                    wasSearched);
  return writeOutputFile(newBaselineFile, [&](llvm::raw_ostream &out) {
    printBaseline(renewed, out);
  });
}

llvm::Expected<ExitStatus>
ReportArguments::deliver(Report report, llvm::ArrayRef<std::string> settings,
                         Coverage coverage) const {
  Options given;
  if (llvm::Error error = applySettings(settings, given))
    return error;
  llvm::StringSet<> checked;
  for (const std::string &file : report.checkedFiles)
    checked.insert(asUtf8(file));
  const bool sawAll = coverage == Coverage::Whole && report.failures.empty();
  const auto wasSearched = [&](llvm::StringRef property, llvm::StringRef file) {
    return !given.disables(property) && (sawAll || checked.contains(file));
  };

  std::optional<Report> toAccept;
  if (!newBaselineFile.empty())
    toAccept = report;
  if (baseline)
    applyBaseline(*baseline, report);
  if (ratchet && baseline && baseline->proofs)
    applyRatchet(*baseline->proofs, report, wasSearched);
  llvm::Error errors = writeOutputFile(
      output, [&](llvm::raw_ostream &out) { printer(report, out); });
  if (output != "-" || printer != printText) {
    llvm::outs().flush();
    printSummary(report, llvm::errs());
  }
  if (toAccept)
    errors = llvm::joinErrors(std::move(errors),
                              saveBaseline(*toAccept,
                                           !sawAll || !given.disabled.empty(),
                                           wasSearched));
  if (appliesFixes) {
    llvm::outs().flush();
    errors =
        llvm::joinErrors(std::move(errors), applyFixes(report, llvm::errs()));
  }
  if (errors)
    return errors;
  return toAccept ? ExitStatus::Clean : statusOfReport(report);
}

} // namespace pathverify
