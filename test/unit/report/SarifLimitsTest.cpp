#include "report/Assemble.h"
#include "report/Sarif.h"
#include "llvm/Support/JSON.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

/// The run of a log with that many warnings, each with a path of `steps`.
llvm::json::Object runWith(unsigned warnings, unsigned steps) {
  Report report{.results = {{.property = "door", .violations = {{}}}},
                .summary = {{"door"}}};
  Violation &violation = report.results[0].violations[0];
  violation.position = {"a.c", 1, 1};
  violation.trace.assign(steps, {violation.position, "open"});
  report.warnings.assign(
      warnings, {{.position = violation.position,
                  .property = "door",
                  .violation = steps == 0 ? std::nullopt : std::optional(0)}});
  std::string text;
  llvm::raw_string_ostream out(text);
  printSarif(report, out);
  llvm::json::Value log = llvm::cantFail(llvm::json::parse(text));
  return std::move(*log.getAsObject()->getArray("runs")->front().getAsObject());
}

const llvm::json::Object &firstOf(const llvm::json::Object &object,
                                  llvm::StringRef key) {
  return *object.getArray(key)->front().getAsObject();
}

TEST(SarifLimits, ALongPathLosesItsMiddle) {
  const llvm::json::Object run = runWith(1, 12'000);
  const llvm::json::Array &steps =
      *firstOf(firstOf(firstOf(run, "results"), "codeFlows"), "threadFlows")
           .getArray("locations");
  ASSERT_EQ(steps.size(), 1000U);
  EXPECT_EQ(steps.front().getAsObject()->getInteger("executionOrder"), 1);
  EXPECT_EQ(steps.back().getAsObject()->getInteger("executionOrder"), 12'001);
}

TEST(SarifLimits, TooManyResultsAreCountedAndKept) {
  const llvm::json::Object run = runWith(25'002, 0);
  EXPECT_EQ(run.getArray("results")->size(), 25'000U);
  EXPECT_EQ(run.getObject("properties")->getArray("unlistedWarnings")->size(),
            2U);
  EXPECT_EQ(firstOf(firstOf(run, "invocations"), "toolExecutionNotifications")
                .getObject("message")
                ->getString("text"),
            "only the first 25000 of 25002 new warnings are results");
}

} // namespace
} // namespace pathverify
