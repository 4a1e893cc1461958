#include "report/Ratchet.h"
#include "report/Assemble.h"
#include "report/FaultyCalls.h"
#include "report/ProofsJson.h"
#include <gtest/gtest.h>

namespace pathverify {
namespace {

using Texts = std::vector<std::string>;

bool everywhere(llvm::StringRef, llvm::StringRef) { return true; }

Result provedRoot(std::string signature, unsigned line,
                  std::string contract = "") {
  return {.property = "door",
          .function = "f",
          .signature = std::move(signature),
          .position = {"a.c", line, 6},
          .verdict = Verdict::Verified,
          .contract = std::move(contract)};
}

Result openRoot(std::string signature, unsigned line) {
  Result result = provedRoot(std::move(signature), line);
  result.verdict = Verdict::Inconclusive;
  result.reason = "it is hard";
  return result;
}

Report runOf(std::vector<Result> results, std::vector<Result> watched = {}) {
  return assemble({{.sources = {"/project/a.c"},
                    .folder = "/project",
                    .results = std::move(results),
                    .watched = std::move(watched)}},
                  {}, "/project");
}

Texts slips(const Report &before, Report after) {
  applyRatchet(renewProofs({}, before, everywhere), after, everywhere);
  Texts texts;
  for (const Warning &warning : after.warnings)
    texts.push_back(std::to_string(warning.message.position.line) + ": " +
                    warning.message.text);
  return texts;
}

TEST(Ratchet, AProofFollowsItsOverload) {
  const Report before = runOf({provedRoot("(int)", 1), openRoot("(long)", 2)});
  EXPECT_EQ(slips(before, runOf({openRoot("(long)", 1)})), Texts{});
  EXPECT_EQ(slips(before, runOf({openRoot("(long)", 1), openRoot("(int)", 2)})),
            Texts{"2: 'door' is no longer proved in 'f': it is hard"});
}

TEST(Ratchet, AProofFollowsANewType) {
  EXPECT_EQ(slips(runOf({provedRoot("()", 1)}),
                  runOf({provedRoot("(int)", 5, "leaves 'm' held")})),
            Texts{"5: the contract of 'f' has changed from none to "
                  "\"leaves 'm' held\""});
}

TEST(Ratchet, AFunctionWithoutEventsIsNotADeletedOne) {
  const Report before = runOf({provedRoot("()", 1)});
  EXPECT_EQ(slips(before, runOf({})), Texts{});
  EXPECT_EQ(slips(before, runOf({}, {openRoot("(int)", 3)})), Texts{});
  EXPECT_EQ(slips(before, runOf({}, {openRoot("()", 3)})),
            Texts{"3: 'f' no longer reaches an event of 'door', which was "
                  "proved in it"});
}

TEST(Ratchet, OrderAndSpacesAreNoPartOfAContract) {
  EXPECT_TRUE(isSameContract("needs 'a[i]' free; leaves 'b' free or held",
                             "leaves 'b' held or free; needs 'a[ i ]' free"));
  EXPECT_TRUE(isSameContract("needs 'a' free, leaves it free or held",
                             "needs 'a' free, leaves it held or free"));
  EXPECT_FALSE(isSameContract("needs 'a' free, leaves it held",
                              "needs 'a' held, leaves it free"));
  EXPECT_FALSE(isSameContract("leaves 'a' held", "leaves 'b' held"));
  EXPECT_FALSE(isSameContract("needs 'a' free", ""));
}

TEST(Ratchet, ProofsAreOneLineEachAndReadBack) {
  const std::vector<KnownProof> proofs{
      {"a.h", "f", "void ()", "door", "needs \"it\"", "a.c"},
      {"b.c", "f", "void ()", "door", "", "", false}};
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out, 1);
  json.object([&] { printProofs(json, proofs); });
  EXPECT_EQ(llvm::count(text, '\n'), 5);
  std::optional<std::vector<KnownProof>> read;
  llvm::json::Path::Root root;
  const llvm::json::Value document = llvm::cantFail(llvm::json::parse(text));
  EXPECT_TRUE(readProofs(*document.getAsObject(), root, read));
  EXPECT_TRUE(read == proofs);
}

TraceStep eventAt(unsigned line, std::string state) {
  return {.position = {"a.c", line}, .event = "e", .state = std::move(state)};
}

TraceStep callAt(unsigned line, const std::string &callee) {
  return {.position = {"a.c", line}, .note = "calling '" + callee + "'"};
}

/// `f` begins on line 20, `middle` on line 10 and `helper` on line 1.
std::string blamed(std::vector<TraceStep> trace) {
  const auto call = faultyCallOf(
      provedRoot("()", 20), {.trace = std::move(trace), .function = "helper"});
  return call ? call->function + ":" + std::to_string(call->position.line) : "";
}

TEST(FaultyCalls, TheCallAfterTheLastEventIsToBlame) {
  EXPECT_EQ(blamed({eventAt(21, "ajar"), callAt(22, "middle"),
                    callAt(11, "helper"), eventAt(2, "error")}),
            "f:22");
  EXPECT_EQ(blamed({callAt(22, "middle"), eventAt(11, "ajar"),
                    callAt(12, "helper"), eventAt(2, "error")}),
            "middle:12");
  EXPECT_EQ(
      blamed({callAt(21, "middle"), eventAt(11, "ajar"), callAt(22, "helper"),
              eventAt(2, "ajar"), eventAt(3, "error")}),
      "f:22");
}

TEST(FaultyCalls, AHelperThatBringsTheStateAboutIsItselfToBlame) {
  EXPECT_EQ(blamed({eventAt(21, "shut"), callAt(22, "helper"),
                    eventAt(2, "ajar"), eventAt(3, "error")}),
            "");
  EXPECT_EQ(blamed({callAt(22, "helper"), eventAt(2, "ajar")}), "");
}

} // namespace
} // namespace pathverify
