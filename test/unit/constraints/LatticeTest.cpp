// The laws of `Facts::join` and `Facts::meet`, checked on every value of two
// small variables.
#include "constraints/Facts.h"
#include <bitset>
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

class Lattice : public testing::Test {
protected:
  static constexpr ScalarType Small{.bits = 3};
  static constexpr int Rounds = 500;
  /// A bit for each pair of values.
  using Models = std::bitset<64>;

  TermId variable(size_t number) {
    return terms.leaf(Term::Symbol, static_cast<int64_t>(number), Small);
  }
  TermId operand() {
    return random() % 2
               ? variable(random() % 2)
               : terms.constant(static_cast<int64_t>(random() % 8), Small);
  }
  Facts someFacts() {
    Facts facts;
    for (size_t count = random() % 4; count > 0; --count) {
      const Op op = random() % 2 ? Op::Less : Op::Equal;
      const TermId left = variable(random() % 2);
      const TermId test = terms.binary(op, left, operand());
      if (Facts more = facts; more.assume(terms, test, random() % 2 != 0))
        facts = more;
    }
    return facts;
  }
  Models modelsOf(const Facts &facts) {
    Models models;
    for (int pair = 0; pair < 64; ++pair) {
      Substitution parts{{variable(0), terms.constant(pair / 8, Small)},
                         {variable(1), terms.constant(pair % 8, Small)}};
      models[pair] = llvm::all_of(facts.all(), [&](const Fact &fact) {
        return terms.substitute(asCondition(terms, fact), parts) ==
               terms.truth(true);
      });
    }
    return models;
  }

  Terms terms;
  std::seed_seq seed{1};
  std::mt19937 random{seed};
};

TEST_F(Lattice, AJoinAllowsAllThatEitherSideDoes) {
  unsigned informative = 0;
  for (int round = 0; round < Rounds; ++round) {
    const Facts a = someFacts();
    const Facts b = someFacts();
    const Models joined = modelsOf(a.join(terms, b));
    ASSERT_EQ(joined | modelsOf(a) | modelsOf(b), joined) << round;
    informative += joined.all() ? 0 : 1;
  }
  EXPECT_GT(informative, Rounds / 20U);
}

TEST_F(Lattice, AJoinIsIdempotentAndAbsorbsBothSides) {
  for (int round = 0; round < Rounds; ++round) {
    const Facts a = someFacts();
    const Facts b = someFacts();
    const Facts joined = a.join(terms, b);
    ASSERT_EQ(a.join(terms, a), a) << round;
    ASSERT_EQ(joined.join(terms, a), joined) << round;
    ASSERT_EQ(joined.join(terms, b), joined) << round;
  }
}

TEST_F(Lattice, AMeetAllowsExactlyWhatBothSidesDo) {
  unsigned refused = 0;
  for (int round = 0; round < Rounds; ++round) {
    Facts a = someFacts();
    const Facts b = someFacts();
    const Models both = modelsOf(a) & modelsOf(b);
    const bool isPossible = a.meet(terms, b);
    ASSERT_EQ(isPossible ? modelsOf(a) : Models(), both) << round;
    refused += isPossible ? 0 : 1;
  }
  EXPECT_GT(refused, Rounds / 20U);
}

TEST_F(Lattice, WideningEndsAChainOfRangesAndKeepsTheSign) {
  const TermId counter = terms.leaf(Term::Symbol, 2, ScalarType::integer());
  Facts known;
  known.put(counter, ValueSet::only(0));
  unsigned changes = 0;
  for (int turn = 1; turn < 1000; ++turn) {
    Facts next;
    next.put(counter, ValueSet::only(turn));
    const Facts wider = known.join(terms, next, [](TermId) { return true; });
    changes += std::exchange(known, wider) == wider ? 0 : 1;
  }
  EXPECT_LE(changes, 2U);
  EXPECT_EQ(known.valuesOf(terms, counter), ValueSet(0, INT32_MAX));
}

} // namespace
} // namespace pathverify
