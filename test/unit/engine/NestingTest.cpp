#include "support/Sketch.h"
#include "verdict/Verify.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

/// As many `get` as `put`, in any order: an acceptor that no rule has made.
class Tally final : public Acceptor {
public:
  Power power() const override { return Power::General; }
  Configuration start() override { return Configuration(Zero); }
  Transition step(Configuration from, EventId event) override {
    return {.next = Configuration(event.index == 0 ? from.index + 1
                                                   : from.index - 1)};
  }
  Acceptance acceptance(Configuration at) override {
    return at == start() ? Acceptance::Accepts : Acceptance::Rejects;
  }
  std::vector<Configuration> entryCandidates() override { return {start()}; }
  std::string describe(Configuration) override { return "uneven"; }

private:
  static constexpr unsigned Zero = 1000;
};

class Nesting : public testing::Test, public Sketch {
protected:
  Nesting()
      : Sketch("property stack { event put, get; balanced put/get; }"),
        put(event("put")), get(event("get")) {
    defineRoot("root", Root::Entry);
    n = read(parameter("n", ScalarType::integer()));
  }

  void repeat(FunctionId callee) {
    const CellId i = local("i", ScalarType::integer());
    set(i, number(0));
    loop(less(read(i), n), [&] {
      call(callee);
      set(i, sum(read(i), number(1)));
    });
  }
  Result judge() { return verify(program, rules, {}).at(0); }

  FunctionId put, get;
  ExprId n;
};

TEST_F(Nesting, TwinLoopsAreProvedByStackSummaries) {
  repeat(put);
  repeat(get);
  leave();
  const Result result = judge();
  EXPECT_EQ(result.verdict, Verdict::Verified);
  EXPECT_EQ(result.method, Method::StackSummaries);
}

TEST_F(Nesting, AWarningPointsAtBothEnds) {
  const NodeId opener = call(put);
  call(put);
  call(get);
  const NodeId end = leave();
  const Violation violation = judge().violations.at(0);
  EXPECT_EQ(violation.message, "'put' is never closed");
  EXPECT_EQ(violation.position.line, end.index);
  EXPECT_EQ(violation.trace.back().position.line, opener.index);
}

TEST_F(Nesting, AnAcceptorOfOnesOwnIsProvedOnFinitePaths) {
  rules.protocols.front().acceptor = std::make_shared<Tally>();
  call(get);
  call(put);
  leave();
  const Result result = judge();
  EXPECT_EQ(result.verdict, Verdict::Verified);
  EXPECT_EQ(result.method, Method::FinitePaths);
}

TEST_F(Nesting, AnAcceptorOfOnesOwnIsOnlyTestedThroughLoops) {
  rules.protocols.front().acceptor = std::make_shared<Tally>();
  repeat(get);
  repeat(put);
  leave();
  const Result result = judge();
  EXPECT_EQ(result.verdict, Verdict::Tested);
  EXPECT_THAT(result.reason, testing::StartsWith("9 paths passed"));
}

} // namespace
} // namespace pathverify
