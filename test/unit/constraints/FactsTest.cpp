#include "constraints/Solver.h"
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

class Constraints : public testing::Test {
protected:
  TermId symbol(int number, ScalarType type) {
    return terms.leaf(Term::Symbol, number, type);
  }

  Terms terms;
  Facts facts;
  Solver solver{terms};
};

TEST_F(Constraints, ABooleanGoesFromUnknownToTestedToViolation) {
  const TermId stopped = symbol(0, ScalarType::boolean());
  EXPECT_TRUE(facts.allows(terms, stopped, false));
  EXPECT_TRUE(facts.assume(terms, stopped, true));
  EXPECT_TRUE(facts.assume(terms, stopped, true));
  EXPECT_FALSE(facts.assume(terms, stopped, false));
}

TEST_F(Constraints, RangesDecideDifferentSpellings) {
  const TermId floor = symbol(0, ScalarType::integer());
  const auto number = [&](int n) {
    return terms.constant(n, ScalarType::integer());
  };
  ASSERT_TRUE(
      facts.assume(terms, terms.binary(Op::Less, number(3), floor), true));
  EXPECT_FALSE(
      facts.allows(terms, terms.binary(Op::Less, floor, number(2)), true));
  EXPECT_TRUE(
      facts.allows(terms, terms.binary(Op::Less, floor, number(5)), true));
}

TEST_F(Constraints, UnsignedSumsWrapAndSignedOnesDoNot) {
  for (const bool isSigned : {false, true}) {
    const ScalarType type{32, isSigned};
    const TermId x = symbol(0, type);
    const TermId next = terms.binary(Op::Add, x, terms.constant(1, type));
    EXPECT_EQ(solver.check({terms.binary(Op::Less, next, x)}),
              isSigned ? Solver::Answer::Impossible : Solver::Answer::Possible);
  }
}

TEST_F(Constraints, TheCoreNamesOnlyTheTestsThatClash) {
  const TermId a = symbol(0, ScalarType::integer());
  const TermId b = symbol(1, ScalarType::integer());
  const TermId c = symbol(2, ScalarType::integer());
  std::vector<size_t> core;
  solver.check({terms.binary(Op::Less, a, b), symbol(3, ScalarType::boolean()),
                terms.binary(Op::Less, b, c), terms.binary(Op::Less, c, a)},
               &core);
  EXPECT_THAT(core, testing::UnorderedElementsAre(0, 2, 3));
}

// Z3 refuses a term whose parts have the wrong widths.
TEST_F(Constraints, AnErrorOfTheSolverIsNoAnswerAndSpoilsNoOther) {
  const TermId a = symbol(0, ScalarType::integer());
  const TermId b = symbol(1, ScalarType::integer());
  const TermId wide = symbol(2, ScalarType::offset());
  const TermId below = terms.binary(Op::Less, a, b);
  const TermId above = terms.binary(Op::Less, b, a);
  const auto unconverted = [&](Op op, ScalarType type) {
    return terms.leaf({Term::Operation, op, type, a, wide});
  };
  for (const TermId malformed :
       {a, unconverted(Op::Less, ScalarType::boolean()),
        terms.binary(Op::Less, unconverted(Op::Add, ScalarType::integer()),
                     b)}) {
    std::vector<size_t> core;
    EXPECT_EQ(solver.check({below, above, malformed}, &core),
              Solver::Answer::Unknown);
    EXPECT_THAT(core, testing::IsEmpty());
  }
  EXPECT_EQ(solver.check({below, above}), Solver::Answer::Impossible);
}

// Every test that some values really pass must be accepted, in any order.
TEST_F(Constraints, FactsNeverRefuseWhatIsTrue) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const std::array operations{Op::Add, Op::Subtract, Op::Multiply, Op::And,
                              Op::Or,  Op::Xor,      Op::Remainder};
  const ScalarType type{8, false};
  for (int round = 0; round < 3000; ++round) {
    const std::array<int64_t, 2> values{type.wrap(random()),
                                        type.wrap(random() % 4)};
    const auto operand = [&] {
      const size_t which = random() % 3;
      return which == 2
                 ? terms.constant(random() % 2 ? random() : random() % 4, type)
                 : symbol(static_cast<int>(which), type);
    };
    const auto value = [&] {
      return random() % 2
                 ? operand()
                 : terms.binary(operations[random() % operations.size()],
                                operand(), operand());
    };
    facts = {};
    Substitution parts{{symbol(0, type), terms.constant(values[0], type)},
                       {symbol(1, type), terms.constant(values[1], type)}};
    for (int count = 0; count < 6; ++count) {
      const TermId test =
          terms.binary(random() % 2 ? Op::Less : Op::Equal, value(), value());
      const auto truth = terms.constantValue(terms.substitute(test, parts));
      ASSERT_TRUE(!truth || facts.assume(terms, test, *truth != 0)) << round;
    }
  }
}

} // namespace
} // namespace pathverify
