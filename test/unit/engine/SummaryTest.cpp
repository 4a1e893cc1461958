#include "support/Analysed.h"
#include "verdict/Rulings.h"
#include "verdict/Verify.h"
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

constexpr const char *Alternation = "property p { event a, b; all (a b)*; }";

/// A root that calls one random helper twice, or has its body there instead.
class HelperAndRoot : Sketch {
public:
  HelperAndRoot(const char *property, unsigned number, bool isInlined)
      : Sketch(property), events{event("a"), event("b")} {
    FunctionId helper;
    if (!isInlined) {
      helper = define("helper");
      addCode(2 * number, read(parameter("n", ScalarType::integer())));
      leave();
    }
    defineRoot("root", Root::Entry);
    const ExprId n = read(parameter("n", ScalarType::integer()));
    addCode((2 * number) + 1, n);
    for (const ExprId argument : {n, this->number(number % 3)})
      if (isInlined)
        addCode(2 * number, argument);
      else
        call(helper, argument);
    leave();
  }

  Verdict verdict() {
    const std::vector<Result> results = verify(program, rules, {});
    return results.empty() ? Verdict::Verified : results.front().verdict;
  }

private:
  /// Mostly pairs of events under one test, so that much of it is right.
  void addCode(unsigned number, ExprId n) {
    std::seed_seq seed{number};
    std::mt19937 random(seed);
    const auto test = [&] {
      return less(n, this->number(static_cast<int64_t>(random() % 3)));
    };
    const auto addPair = [&] {
      const ExprId first = test();
      when(first, [&] { call(events[random() % 8 == 0 ? 1 : 0]); });
      when(random() % 4 == 0 ? test() : first, [&] { call(events[1]); });
    };
    addPair();
    if (const auto kind = random() % 3; kind == 0)
      loop(anything(), addPair);
    else if (kind == 1)
      when(anything(), addPair);
  }

  std::array<FunctionId, 2> events;
};

TEST(Summaries, ApplyingOneGivesTheVerdictOfTheInlinedBody) {
  for (const char *property :
       {Alternation, "property p { event a, b; balanced a/b; }"}) {
    std::map<Verdict, unsigned> counts;
    for (unsigned seed = 0; seed < 150; ++seed) {
      const Verdict inlined = HelperAndRoot(property, seed, true).verdict();
      EXPECT_EQ(HelperAndRoot(property, seed, false).verdict(), inlined)
          << property << ", seed " << seed;
      ++counts[inlined];
    }
    EXPECT_GT(counts[Verdict::Verified], 20U);
    EXPECT_GT(counts[Verdict::Violated], 20U);
    EXPECT_EQ(counts[Verdict::Inconclusive], 0U);
  }
}

/// Counts the calls that are run in each function, and so the passes over it.
class CountedSummaries final : public Summaries {
public:
  const Summary *find(Run &caller, const SummaryKey &key) override {
    // Before its first step, a function only looks whether a callee is
    // hopeless.
    if (caller.steps != 0)
      ++calls[caller.root.function];
    return table.find(caller, key);
  }
  const Summary &summaryOf(Analysis &analysis, const SummaryKey &key) override {
    return table.summaryOf(analysis, key);
  }

  std::map<FunctionId, unsigned> calls;

private:
  SummaryTable table;
};

class Once : public testing::Test, public Analysed {
protected:
  Once() : Analysed(Alternation), leaf(define("leaf")) {
    call(event("a"));
    call(event("b"));
    leave();
  }

  FunctionId defineCaller(llvm::ArrayRef<FunctionId> callees) {
    const FunctionId caller = define("caller");
    for (const FunctionId callee : callees)
      call(callee);
    leave();
    return caller;
  }

  void expectAllVerified() {
    Analysis watched(program, rules, options, ProtocolId(0), graph, counted);
    Rulings rulings(watched);
    for (const Root &root : program.roots)
      EXPECT_EQ(rulings.judge(root).value_or(Result()).verdict,
                Verdict::Verified);
  }

  FunctionId leaf;
  CountedSummaries counted;
};

TEST_F(Once, ManyCallersShareOneSummary) {
  const FunctionId shared = defineCaller(leaf);
  for (int count = 0; count < 50; ++count)
    program.roots.push_back({defineCaller({shared, shared}),
                             count % 2 == 0 ? Root::Entry : Root::Callable});
  expectAllVerified();
  EXPECT_EQ(counted.calls[shared], 1U);
}

TEST_F(Once, CallsThatDoubleAtEachLevelAreNotUnfolded) {
  FunctionId top = leaf;
  for (int level = 0; level < 40; ++level)
    top = defineCaller({top, top});
  program.roots.push_back({top, Root::Entry});
  expectAllVerified();
  EXPECT_THAT(counted.calls, testing::SizeIs(40));
  EXPECT_THAT(counted.calls, testing::Each(testing::Pair(testing::_, 2U)));
}

TEST_F(Once, ARootThatIsAlsoACalleeIsNotAnalysedAgain) {
  FunctionId top = leaf;
  for (int level = 0; level < 200; ++level) {
    top = defineCaller(top);
    program.roots.push_back({top, Root::Callable});
  }
  expectAllVerified();
  EXPECT_THAT(counted.calls, testing::SizeIs(200));
  EXPECT_THAT(counted.calls, testing::Each(testing::Pair(testing::_, 1U)));
}

} // namespace
} // namespace pathverify
