#include "report/Json.h"
#include "report/Messages.h"
#include "llvm/Support/JSON.h"
#include <gtest/gtest.h>

namespace pathverify {
namespace {

using Lines = std::vector<std::string>;

Result judged(std::string function, Verdict verdict) {
  return {.property = "door",
          .function = std::move(function),
          .signature = "void (void)",
          .position = {"a.c", 1, 6},
          .verdict = verdict};
}

Result violated(std::string function, const Lines &messages) {
  Result result = judged(std::move(function), Verdict::Violated);
  for (const std::string &message : messages)
    result.violations.push_back({{"a.c", 9, 3}, message});
  return result;
}

Lines shown(const std::vector<Result> &results, const Options &options = {}) {
  Lines lines;
  for (const Message &message : messagesFor(results, options)) {
    bool isRemark = message.kind == Message::Kind::Remark;
    lines.push_back((isRemark ? "remark: " : "warning: ") + message.text);
    for (const Note &note : message.notes)
      lines.push_back("note: " + note.text);
  }
  return lines;
}

llvm::json::Value parsed(llvm::StringRef text) {
  return llvm::cantFail(llvm::json::parse(text));
}

llvm::json::Value asJson(const std::vector<Result> &results) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printJson(results, out);
  return parsed(text);
}

TEST(Messages, OnlyViolationsShowByDefault) {
  Result broken = violated("h", {"it moves"});
  broken.violations[0].trace = {{{"a.c", 2, 7}, "", "'x' is true"},
                                {{"a.c", 2, 9}, "open", ""}};
  EXPECT_EQ(shown({judged("f", Verdict::Verified),
                   judged("g", Verdict::Inconclusive), broken}),
            (Lines{"warning: it moves", "note: 'x' is true",
                   "note: 'open' happens here"}));
}

TEST(Messages, RemarksGiveContractsAndAssumptions) {
  Result result = judged("f", Verdict::Verified);
  result.contract = "needs 'm' held";
  result.assumptions = {"'g' emits no event"};
  EXPECT_EQ(shown({result}, {.remarks = true}),
            (Lines{"remark: 'door' is verified in 'f'",
                   "note: contract: needs 'm' held",
                   "note: assumption: 'g' emits no event"}));
}

TEST(Messages, StrictWarnsOfAllThatIsNotProved) {
  Result lost = judged("g", Verdict::Inconclusive);
  lost.reason = "the budget ran out";
  EXPECT_EQ(shown({judged("f", Verdict::Verified), lost,
                   judged("h", Verdict::Tested)},
                  {.strict = true}),
            (Lines{"warning: 'door' is inconclusive in 'g': the budget ran out",
                   "warning: 'door' is tested in 'h', not proved"}));
}

TEST(Messages, InstantiationsShareOneStrictWarning) {
  EXPECT_EQ(shown({judged("A<int>::f", Verdict::Inconclusive),
                   judged("A<char>::f", Verdict::Inconclusive)},
                  {.strict = true}),
            Lines{"warning: 'door' is inconclusive in 'A<int>::f'"});
}

TEST(Messages, ADefectOfManyRootsShowsOnce) {
  EXPECT_EQ(shown({violated("f", {"'a->m' is locked twice"}),
                   violated("g", {"'b->m' is locked twice"})}),
            Lines{"warning: 'a->m' is locked twice"});
}

TEST(Messages, DifferentDefectsAtOnePlaceAllShow) {
  EXPECT_EQ(shown({violated("f", {"'a' is lost", "'b' is lost", "'a' is lost"}),
                   violated("g", {"'a' is closed twice"})}),
            (Lines{"warning: 'a' is lost", "warning: 'b' is lost",
                   "warning: 'a' is closed twice"}));
}

TEST(Messages, SuppressedWarningsDoNotShow) {
  Result broken = violated("f", {"it moves"});
  broken.violations[0].suppressed = true;
  Result lost = judged("g", Verdict::Inconclusive);
  lost.suppressed = true;
  EXPECT_EQ(shown({broken, lost}, {.strict = true}), Lines{});
}

TEST(Json, HasEveryFixedField) {
  Result result = violated("ride", {"it moves"});
  result.violations[0].trace = {{{"a.c", 2, 9}, "open", "opens"}};
  EXPECT_TRUE(asJson({result}) ==
              parsed(R"json({"version": 1, "sites": [], "results": [{
    "property": "door", "function": "ride", "signature": "void (void)",
    "file": "a.c", "line": 1, "column": 6, "verdict": "violated",
    "method": "state-propagation", "assumptions": [],
    "violations": [{"file": "a.c", "line": 9, "column": 3,
      "message": "it moves", "trace": [{"file": "a.c", "line": 2, "column": 9,
                                        "event": "open", "note": "opens"}]}]
  }]})json"));
}

TEST(Json, HasOptionalFieldsWhereTheyApplyAndTakesAnyBytes) {
  Result result = judged("\"\\\n\x01", Verdict::Tested);
  result.position.file = "\xff.c";
  result.method = Method::PathTesting;
  result.reason = "9 paths";
  result.contract = "none";
  result.assumptions = {"\xc3"};
  result.suppressed = true;
  EXPECT_TRUE(asJson({result}) ==
              parsed(R"json({"version": 1, "sites": [], "results": [{
    "property": "door", "function": "\"\\\n\u0001", "signature": "void (void)",
    "file": "\ufffd.c", "line": 1, "column": 6, "verdict": "tested",
    "method": "path-testing", "reason": "9 paths", "contract": "none",
    "suppressed": true, "assumptions": ["\ufffd"], "violations": []
  }]})json"));
}

} // namespace
} // namespace pathverify
