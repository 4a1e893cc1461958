#include "report/Json.h"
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

constexpr int FormatVersion = 1;
/// Leaves room for the hash and a temporary suffix in a name of 255 bytes.
constexpr size_t MaxStemLength = 200;

std::string asUtf8(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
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
  if (violation.suppressed)
    json.attribute("suppressed", true);
  json.attributeArray("trace", [&] {
    for (const TraceStep &step : violation.trace)
      json.object([&] { printStep(json, step); });
  });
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
  json.attributeArray("violations", [&] {
    for (const Violation &violation : result.violations)
      json.object([&] { printViolation(json, violation); });
  });
}

/// The hash keeps `a/util.c` and `b/util.c` apart.
std::string fileNameFor(llvm::StringRef absoluteSource) {
  llvm::StringRef stem =
      llvm::sys::path::filename(absoluteSource).take_front(MaxStemLength);
  return stem.str() + "-" +
         llvm::utohexstr(llvm::xxh3_64bits(absoluteSource), true, 16) + ".json";
}

/// Renaming a file over a link, a pipe or a device would destroy it.
bool isReplaceable(llvm::StringRef path) {
  fs::file_type type = fs::get_file_type(path, /*Follow=*/false);
  return type == fs::file_type::regular_file ||
         type == fs::file_type::status_error ||
         type == fs::file_type::file_not_found;
}

llvm::Error writeInPlace(llvm::ArrayRef<Result> results, llvm::StringRef path) {
  std::error_code failure;
  llvm::raw_fd_ostream out(path, failure);
  if (!failure) {
    printJson(results, out);
    out.flush();
    failure = out.error();
    out.clear_error();
  }
  return failure ? llvm::createFileError(path, failure)
                 : llvm::Error::success();
}

llvm::Error writeFile(llvm::ArrayRef<Result> results, llvm::StringRef path) {
  if (!isReplaceable(path))
    return writeInPlace(results, path);
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    printJson(results, out);
    return llvm::Error::success();
  });
}

} // namespace

void printJson(llvm::ArrayRef<Result> results, llvm::raw_ostream &out) {
  OStream json(out, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("version", FormatVersion);
    json.attributeArray("results", [&] {
      for (const Result &result : results)
        json.object([&] { printResult(json, result); });
    });
  });
  out << '\n';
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
