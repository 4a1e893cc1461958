#include "constraints/Witness.h"
#include "constraints/Solver.h"
#include "llvm/ADT/Sequence.h"
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

class Witness : public testing::Test {
protected:
  TermId symbol(int number, ScalarType type = ScalarType::integer()) {
    return terms.leaf(Term::Symbol, number, type);
  }
  TermId less(TermId left, TermId right) {
    return terms.binary(Op::Less, left, right);
  }

  Terms terms;
};

TEST_F(Witness, AChainOfComparisonsNeedsNoSolver) {
  const TermId ten = terms.constant(10, ScalarType::integer());
  EXPECT_THAT(
      withoutWitness(terms, {less(ten, symbol(0)), less(symbol(0), symbol(1)),
                             less(symbol(1), symbol(2))}),
      testing::IsEmpty());
}

TEST_F(Witness, OnlyWhatBearsOnAFailureIsLeftAndTheCoreKeepsItsPlace) {
  const std::vector conditions{less(symbol(2), symbol(3)),
                               less(symbol(0), symbol(1)),
                               less(symbol(1), symbol(0))};
  EXPECT_THAT(withoutWitness(terms, conditions), testing::ElementsAre(1, 2));
  std::vector<size_t> core;
  EXPECT_EQ(Solver(terms).check(conditions, &core), Solver::Answer::Impossible);
  EXPECT_THAT(core, testing::UnorderedElementsAre(1, 2));
}

TEST_F(Witness, AnEarlyGuessDoesNotStandInTheWay) {
  const TermId seven = terms.constant(7, ScalarType::integer());
  EXPECT_THAT(
      withoutWitness(terms, {terms.binary(Op::Equal, symbol(0), symbol(1)),
                             less(seven, symbol(0))}),
      testing::IsEmpty());
}

TEST_F(Witness, ASignedOverflowIsNoWitness) {
  const TermId sum = terms.binary(Op::Add, symbol(0), symbol(1));
  const TermId zero = terms.constant(0, ScalarType::integer());
  const TermId large = terms.constant(INT32_MAX - 1, ScalarType::integer());
  EXPECT_THAT(withoutWitness(terms, {less(large, symbol(0)),
                                     less(zero, symbol(1)), less(sum, zero)}),
              testing::SizeIs(3));
}

TEST_F(Witness, WhatIsWitnessedHoldsForSomeValues) {
  constexpr ScalarType Tiny{.bits = 3};
  constexpr Op Operations[] = {Op::Add, Op::Subtract, Op::Multiply,
                               Op::And, Op::Xor,      Op::ShiftRight};
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  const auto operand = [&] {
    const auto number = static_cast<int>(random() % 8);
    return number < 5 ? symbol(number % 2, Tiny)
                      : terms.constant(static_cast<int>(random() % 8), Tiny);
  };
  const auto holdAt = [&](llvm::ArrayRef<TermId> conditions, int values) {
    Substitution parts{{symbol(0, Tiny), terms.constant(values / 8, Tiny)},
                       {symbol(1, Tiny), terms.constant(values % 8, Tiny)}};
    return llvm::all_of(conditions, [&](TermId condition) {
      return terms.substitute(condition, parts) == terms.truth(true);
    });
  };
  unsigned witnessed = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<TermId> conditions(3);
    for (TermId &condition : conditions)
      condition = terms.binary(
          random() % 2 ? Op::Less : Op::Equal, operand(),
          terms.binary(Operations[random() % 6], operand(), operand()));
    if (!withoutWitness(terms, conditions).empty())
      continue;
    ++witnessed;
    EXPECT_TRUE(llvm::any_of(
        llvm::seq(64), [&](int values) { return holdAt(conditions, values); }));
  }
  EXPECT_GT(witnessed, 100U);
}

} // namespace
} // namespace pathverify
