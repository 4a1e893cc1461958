#include "report/Assemble.h"
#include "report/Sarif.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/JSON.h"
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

/// That many warnings, each with a path of `steps`.
Report reportWith(unsigned warnings, unsigned steps) {
  Report report{.results = {{.property = "door", .violations = {{}}}},
                .summary = {{"door"}}};
  Violation &violation = report.results[0].violations[0];
  violation.position = {"a.c", 1, 1};
  violation.trace.assign(steps, {violation.position, "open"});
  report.warnings.assign(
      warnings, {{.position = violation.position,
                  .property = "door",
                  .violation = steps == 0 ? std::nullopt : std::optional(0)}});
  return report;
}

/// The run of the report's log, which has to fit into an upload.
llvm::json::Object runOf(const Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printSarif(report, out);
  llvm::SmallVector<uint8_t> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(text),
                                    compressed);
  EXPECT_LT(compressed.size(), 10'000'000U);
  llvm::json::Value log = llvm::cantFail(llvm::json::parse(text));
  return std::move(*log.getAsObject()->getArray("runs")->front().getAsObject());
}

/// Text that compresses to no fewer than `bytes`.
std::string noise(size_t bytes, unsigned seed) {
  std::vector<uint8_t> data(bytes);
  std::ranges::generate(data, std::mt19937(seed));
  return llvm::toHex(data);
}

const llvm::json::Object &firstOf(const llvm::json::Object &object,
                                  llvm::StringRef key) {
  return *object.getArray(key)->front().getAsObject();
}

TEST(SarifLimits, ALongPathLosesItsMiddle) {
  const llvm::json::Object run = runOf(reportWith(1, 12'000));
  const llvm::json::Array &steps =
      *firstOf(firstOf(firstOf(run, "results"), "codeFlows"), "threadFlows")
           .getArray("locations");
  ASSERT_EQ(steps.size(), 1000U);
  EXPECT_EQ(steps.front().getAsObject()->getInteger("executionOrder"), 1);
  EXPECT_EQ(steps.back().getAsObject()->getInteger("executionOrder"), 12'001);
}

TEST(SarifLimits, TooManyResultsAreCountedAndKept) {
  const llvm::json::Object run = runOf(reportWith(25'002, 0));
  EXPECT_EQ(run.getArray("results")->size(), 25'000U);
  EXPECT_EQ(run.getObject("properties")->getArray("unlistedWarnings")->size(),
            2U);
  EXPECT_EQ(firstOf(firstOf(run, "invocations"), "toolExecutionNotifications")
                .getObject("message")
                ->getString("text"),
            "only the first 25000 of 25002 new warnings are results");
}

TEST(SarifLimits, ALargeLogLosesStepsBeforeResults) {
  Report report = reportWith(10, 40);
  for (auto [index, step] :
       llvm::enumerate(report.results[0].violations[0].trace))
    step.note = noise(30'000, index);
  EXPECT_EQ(runOf(report).getArray("results")->size(), 10U);
}

TEST(SarifLimits, ALargeLogSaysHowManyOtherWarningsItLacks) {
  Report report = reportWith(401, 3);
  for (auto [index, warning] :
       llvm::enumerate(llvm::drop_begin(report.warnings))) {
    warning.status = Warning::Status::Known;
    warning.message.text = noise(30'000, index);
  }
  const llvm::json::Object run = runOf(report);
  EXPECT_EQ(run.getArray("results")->size(), 1U);
  EXPECT_EQ(run.getObject("properties")->getInteger("omittedWarnings"), 400);
}

TEST(SarifLimits, ALargeLogLosesResultsLast) {
  Report report = reportWith(400, 0);
  report.results[0].function = noise(30'000, 0);
  const llvm::json::Object run = runOf(report);
  EXPECT_EQ(run.getArray("results")->size(), 200U);
  EXPECT_EQ(run.getObject("properties")->getArray("unlistedWarnings")->size(),
            200U);
}

} // namespace
} // namespace pathverify
