#include "report/Json.h"
#include "report/OutputFile.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace pathverify {
namespace {

namespace fs = llvm::sys::fs;
using llvm::json::OStream;

/// Leaves room for the hash and a temporary suffix in a name of 255 bytes.
constexpr size_t MaxStemLength = 200;

template <class Items, class Print>
void printObjects(OStream &json, llvm::StringRef key, const Items &items,
                  Print printFields) {
  json.attributeArray(key, [&] {
    for (const auto &item : items)
      json.object([&] { printFields(json, item); });
  });
}

void printPosition(OStream &json, const Position &position) {
  json.attribute("file", asUtf8(position.file));
  json.attribute("line", position.line);
  json.attribute("column", position.column);
}

void printStep(OStream &json, const TraceStep &step) {
  printPosition(json, step.position);
  json.attribute("event", asUtf8(step.event));
  json.attribute("note", asUtf8(step.note));
  if (!step.thread.empty())
    json.attribute("thread", asUtf8(step.thread));
}

void printViolation(OStream &json, const Violation &violation) {
  printPosition(json, violation.position);
  json.attribute("message", asUtf8(violation.message));
  if (!violation.thread.empty())
    json.attribute("thread", asUtf8(violation.thread));
  if (violation.suppressed)
    json.attribute("suppressed", true);
  printObjects(json, "trace", violation.trace, printStep);
}

void printResult(OStream &json, const Result &result) {
  json.attribute("property", asUtf8(result.property));
  json.attribute("function", asUtf8(result.function));
  json.attribute("signature", asUtf8(result.signature));
  printPosition(json, result.position);
  json.attribute("verdict", nameOf(result.verdict));
  json.attribute("method", nameOf(result.method));
  if (!result.reason.empty())
    json.attribute("reason", asUtf8(result.reason));
  if (!result.contract.empty())
    json.attribute("contract", asUtf8(result.contract));
  if (result.suppressed)
    json.attribute("suppressed", true);
  json.attributeArray("assumptions", [&] {
    for (const std::string &assumption : result.assumptions)
      json.value(asUtf8(assumption));
  });
  printObjects(json, "violations", result.violations, printViolation);
}

void printKnownWarning(OStream &json, const Warning &warning) {
  json.attribute("file", asUtf8(warning.message.position.file));
  json.attribute("property", asUtf8(warning.message.property));
  json.attribute("message", asUtf8(warning.message.text));
  json.attribute("fingerprint", warning.fingerprint);
  json.attribute("context", warning.context);
}

void printWarning(OStream &json, const Warning &warning) {
  printKnownWarning(json, warning);
  json.attribute("line", warning.message.position.line);
  json.attribute("column", warning.message.position.column);
  json.attribute("status", nameOf(warning.status));
  json.attribute("result", warning.message.result);
}

void printReason(OStream &json, const ReasonCount &reason) {
  json.attribute("reason", asUtf8(reason.reason));
  json.attribute("count", reason.count);
}

void printPattern(OStream &json, const PatternUse &use) {
  json.attribute("event", asUtf8(use.event));
  json.attribute("pattern", asUtf8(use.name));
  printPosition(json, use.position);
}

void printProperty(OStream &json, const PropertySummary &property) {
  json.attribute("property", asUtf8(property.name));
  json.attribute(nameOf(Verdict::Verified), property.verified);
  json.attribute(nameOf(Verdict::Violated), property.violated);
  json.attribute(nameOf(Verdict::Tested), property.tested);
  json.attribute(nameOf(Verdict::Inconclusive), property.inconclusive);
  printObjects(json, "reasons", property.reasons, printReason);
  printObjects(json, "unmatched", property.unmatched, printPattern);
}

void printFailure(OStream &json, const Failure &failure) {
  json.attribute("file", asUtf8(failure.file));
  json.attribute("reason", asUtf8(failure.reason));
}

/// The hash keeps `a/util.c` and `b/util.c` apart.
std::string fileNameFor(llvm::StringRef absoluteSource) {
  llvm::StringRef stem =
      llvm::sys::path::filename(absoluteSource).take_front(MaxStemLength);
  return stem.str() + "-" +
         llvm::utohexstr(llvm::xxh3_64bits(absoluteSource), true, 16) + ".json";
}

llvm::Error writeFile(llvm::ArrayRef<Result> results, llvm::StringRef path) {
  return writeOutputFile(
      path, [&](llvm::raw_ostream &out) { printJson(results, out); });
}

void printDocument(llvm::raw_ostream &out,
                   llvm::function_ref<void(OStream &)> printFields) {
  OStream json(out, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("version", JsonVersion);
    printFields(json);
  });
  out << '\n';
}

} // namespace

void printJson(llvm::ArrayRef<Result> results, llvm::raw_ostream &out) {
  printDocument(out, [&](OStream &json) {
    printObjects(json, "results", results, printResult);
  });
}

void printJson(const Report &report, llvm::raw_ostream &out) {
  printDocument(out, [&](OStream &json) {
    printObjects(json, "results", report.results, printResult);
    printObjects(json, "warnings", report.warnings, printWarning);
    printObjects(json, "summary", report.summary, printProperty);
    printObjects(json, "failures", report.failures, printFailure);
  });
}

void printBaseline(const Report &report, llvm::raw_ostream &out) {
  std::vector<Warning> accepted = report.warnings;
  llvm::erase_if(accepted, [](const Warning &warning) {
    return warning.status == Warning::Status::Silenced;
  });
  llvm::sort(accepted, [](const Warning &a, const Warning &b) {
    return std::tie(a.message.position.file, a.fingerprint) <
           std::tie(b.message.position.file, b.fingerprint);
  });
  printDocument(out, [&](OStream &json) {
    printObjects(json, "warnings", accepted, printKnownWarning);
  });
}

llvm::Error saveJson(llvm::ArrayRef<Result> results, llvm::StringRef path,
                     llvm::StringRef absoluteSource) {
  if (!path.ends_with("/") && !fs::is_directory(path))
    return writeFile(results, path);
  if (std::error_code failure = fs::create_directories(path))
    return llvm::createFileError(path, failure);
  llvm::SmallString<256> file(path);
  llvm::sys::path::append(file, fileNameFor(absoluteSource));
  return writeFile(results, file);
}

} // namespace pathverify
