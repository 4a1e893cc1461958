#include "constraints/Arithmetic.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

class Linear : public testing::Test {
protected:
  Relations point(Wide first, Wide second) const {
    Relations at;
    at.requireZero(x + -first);
    at.requireZero(y + -second);
    return at;
  }

  Terms terms;
  const TermId xTerm = terms.leaf(Term::Symbol, 0, {32, false});
  const TermId yTerm = terms.leaf(Term::Symbol, 1, {32, false});
  const LinearForm x = LinearForm::of(xTerm), y = LinearForm::of(yTerm);
};

TEST_F(Linear, TwoPointsJoinInTheirLineAndNoMore) {
  const Relations line = point(1, 3).widenedBy(point(2, 5));
  EXPECT_TRUE(point(10, 21).implies(line));
  EXPECT_FALSE(point(10, 20).implies(line));
  EXPECT_TRUE(line.widenedBy(point(10, 20)).empty());
}

TEST_F(Linear, OppositeBoundsMakeAnEquality) {
  Relations bounds;
  bounds.requireNonNegative(x - y);
  EXPECT_THAT(bounds.projected([](TermId) { return true; }).equalities(),
              testing::IsEmpty());
  bounds.requireNonNegative(y - x);
  EXPECT_THAT(bounds.projected([](TermId) { return true; }).equalities(),
              testing::Contains(x - y));
}

TEST_F(Linear, AnUnsignedSumIsLinearOnlyBelowABound) {
  const TermId next =
      terms.binary(Op::Add, xTerm, terms.constant(1, {32, false}));
  Facts facts;
  EXPECT_EQ(Arithmetic(terms, facts, {}).formOf(next), LinearForm::of(next));
  ASSERT_TRUE(facts.assume(terms, terms.binary(Op::Less, xTerm, yTerm), true));
  EXPECT_EQ(Arithmetic(terms, facts, {}).formOf(next), x + Wide{1});
}

} // namespace
} // namespace pathverify
