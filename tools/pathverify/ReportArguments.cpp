#include "ReportArguments.h"
#include "CompilerFlags.h"
#include "driver/Check.h"
#include "report/Html.h"
#include "report/Json.h"
#include "report/OutputFile.h"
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
                      cl::value_desc("file"), cl::sub(command)) {}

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
  if (baselineFile.getNumOccurrences() != 0)
    return readBaseline(baselineFile).moveInto(baseline);
  return llvm::Error::success();
}

llvm::Error ReportArguments::saveBaseline(const Report &report,
                                          llvm::ArrayRef<std::string> settings,
                                          Coverage coverage) const {
  if (newBaselineFile.empty())
    return llvm::Error::success();
  if (!report.failures.empty())
    return cannotWrite(newBaselineFile,
                       "it would lack the files that were not checked");
  Options given;
  if (llvm::Error error = applySettings(settings, given))
    return error;
  llvm::StringSet<> checked;
  for (const std::string &file : report.checkedFiles)
    checked.insert(asUtf8(file));
  const auto wasLookedFor = [&](const KnownWarning &known) {
    return !given.disables(known.property) &&
           (coverage == Coverage::Whole || checked.contains(known.file));
  };
  Baseline old = baseline.value_or(Baseline());
  if (!baseline && (coverage == Coverage::Part || !given.disabled.empty()) &&
      fs::is_regular_file(newBaselineFile))
    if (uint64_t size = 0; !fs::file_size(newBaselineFile, size) && size != 0)
      if (llvm::Error error = readBaseline(newBaselineFile).moveInto(old))
        return error;
  return writeOutputFile(newBaselineFile, [&](llvm::raw_ostream &out) {
    printBaseline(renewBaseline(old, report, wasLookedFor), out);
  });
}

llvm::Expected<ExitStatus>
ReportArguments::deliver(Report report, llvm::ArrayRef<std::string> settings,
                         Coverage coverage) const {
  if (baseline)
    applyBaseline(*baseline, report);
  llvm::Error errors = writeOutputFile(
      output, [&](llvm::raw_ostream &out) { printer(report, out); });
  if (output != "-" || printer != printText) {
    llvm::outs().flush();
    printSummary(report, llvm::errs());
  }
  errors = llvm::joinErrors(std::move(errors),
                            saveBaseline(report, settings, coverage));
  if (errors)
    return errors;
  return newBaselineFile.empty() ? statusOfReport(report) : ExitStatus::Clean;
}

} // namespace pathverify
