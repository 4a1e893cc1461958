// How reports show a path that several threads take.
#include "report/Assemble.h"
#include "report/Flow.h"
#include "report/Html.h"
#include "report/Sarif.h"
#include "llvm/Support/JSON.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

Violation interleaving() {
  return {.position = {"a.c", 9, 3},
          .message = "it moves",
          .trace = {{{"a.c", 8, 3}, "close", "shuts", "motor"},
                    {{"a.c", 2, 3}, "", "wakes", "<door>"},
                    {{"a.c", 3, 3}, "open", "opens", "<door>"}},
          .thread = "motor"};
}

std::string printed(void (*print)(const Report &, llvm::raw_ostream &)) {
  const Result result{.property = "door",
                      .verdict = Verdict::Violated,
                      .violations = {interleaving()}};
  const UnitReport unit{.sources = {"/absent/a.c"},
                        .folder = "/absent",
                        .results = {result},
                        .properties = {{.name = "door"}}};
  std::string text;
  llvm::raw_string_ostream out(text);
  print(assemble({unit}, {}, unit.folder), out);
  return text;
}

const llvm::json::Array &arrayIn(const llvm::json::Value &object,
                                 llvm::StringRef key) {
  return *object.getAsObject()->getArray(key);
}

TEST(Threads, AFailureWithNoThreadContinuesTheLastStep) {
  Violation violation = interleaving();
  violation.thread.clear();
  const Flow flow = flowOf(violation);
  EXPECT_THAT(flow.threads, ElementsAre("motor", "<door>"));
  EXPECT_EQ(flow.steps.back().thread, 1U);
}

TEST(Threads, SarifHasAFlowForEachAndOneOrderOverAll) {
  const llvm::json::Value log =
      llvm::cantFail(llvm::json::parse(printed(printSarif)));
  const llvm::json::Value &result =
      arrayIn(arrayIn(log, "runs")[0], "results")[0];
  std::vector<std::string> steps;
  for (const llvm::json::Value &flow :
       arrayIn(arrayIn(result, "codeFlows")[0], "threadFlows"))
    for (const llvm::json::Value &step : arrayIn(flow, "locations"))
      steps.push_back(
          flow.getAsObject()->getString("id").value_or("").str() +
          std::to_string(
              step.getAsObject()->getInteger("executionOrder").value_or(0)));
  EXPECT_THAT(steps, ElementsAre("motor1", "motor4", "<door>2", "<door>3"));
}

TEST(Threads, ThePageHasAColumnForEach) {
  const std::string page = printed(printHtml);
  EXPECT_THAT(page, HasSubstr("<th>motor</th><th>&lt;door&gt;</th>"));
  EXPECT_THAT(page, ContainsRegex("<tr><td></td><td>[^\n]*opens"));
  EXPECT_THAT(page, ContainsRegex("it moves</span></div></td><td></td></tr>"));
  EXPECT_THAT(page, ContainsRegex("<h4>motor</h4>.*shuts.*it moves.*"
                                  "<h4>&lt;door&gt;</h4>.*wakes.*opens"));
}

} // namespace
} // namespace pathverify
