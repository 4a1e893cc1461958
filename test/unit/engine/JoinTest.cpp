// The laws of `join`, on the tuples that the paths of random functions give.
#include "engine/Join.h"
#include "engine/StatePropagation.h"
#include "support/Analysed.h"
#include "transfer/Lifetimes.h"
#include "transfer/Objects.h"
#include <gmock/gmock.h>
#include <random>

namespace pathverify {
namespace {

/// A function of `n`, with two variables and one automaton.
class Meeting : public Analysed {
public:
  Meeting()
      : Analysed("property p { event flip; automaton { start even; accept "
                 "even, odd; even -flip-> odd; odd -flip-> even; } }"),
        flip(event("flip")), pass(analysis, {define("f"),
                                             analysis.propertyId,
                                             Precision::Coarse,
                                             {.kind = Root::Entry}}),
        n(parameter("n", ScalarType::integer())),
        x(local("x", ScalarType::integer())),
        y(local("y", ScalarType::integer())) {
    pass.report = [](Transfer &, const Finding &) {};
    set(x, number(0));
    set(y, number(0));
  }

  /// Returns the tuple of each path to its end.
  std::vector<Tuple> branchAtRandom(unsigned number) {
    std::seed_seq seed{number};
    std::mt19937 random(seed);
    const auto small = [&] {
      return this->number(static_cast<int64_t>(random() % 4));
    };
    const auto act = [&] {
      const CellId cell = random() % 2 ? x : y;
      if (const auto kind = random() % 4; kind == 0)
        call(flip);
      else
        set(cell, kind == 1   ? small()
                  : kind == 2 ? read(n)
                              : sum(read(x), small()));
    };
    for (int fork = 0; fork < 3; ++fork)
      when(random() % 2 ? anything() : less(read(n), small()), [&] {
        act();
        act();
      });
    meeting = tail;
    finish();
    return arrivals(Body::entry(), startOf(pass).tuple);
  }

  void finish() {
    for (const CellId cell : {n, x, y})
      call(declare("use"), read(cell));
    leave();
  }

  /// What comes to `meeting` from `node`.
  std::vector<Tuple> arrivals(NodeId node, const Tuple &tuple) {
    std::vector<Tuple> all;
    at(node, tuple).execute([&](Transfer &&done) {
      for (const NodeId next : done.successors()) {
        if (next != meeting) {
          llvm::append_range(all, arrivals(next, done.tuple));
          continue;
        }
        Transfer arrived = at(meeting, done.tuple);
        collect(arrived, meeting);
        all.push_back(arrived.tuple);
      }
    });
    return all;
  }

  Tuple joinOf(const Tuple &a, const Tuple &b, const Widening &widening = {}) {
    return join(at(meeting, a), b, widening);
  }

  /// Whether some run of the tuple has these values and ends in that state.
  bool allows(const Tuple &tuple, std::array<int, 3> values, uint32_t state) {
    Transfer here = at(meeting, tuple);
    const Object object = objectFor(here, wholeRun(pass.terms));
    return llvm::any_of(possibleCases(here, object), [&](Case each) {
      for (const auto [cell, value] : llvm::zip(std::array{n, x, y}, values))
        if (!each.guard.restrict(pass.terms, here.valueOf(read(cell)),
                                 ValueSet::only(value)))
          return false;
      return each.effect.to == state;
    });
  }

  /// By the meaning of the tuples, for small values.
  bool covers(const Tuple &wide, const Tuple &narrow) {
    for (const uint32_t state : analysis.automaton(0).entries)
      for (int all = 0; all < 6 * 6 * 6; ++all)
        if (const std::array values{(all / 36) - 1, (all / 6 % 6) - 1,
                                    (all % 6) - 1};
            allows(narrow, values, state) && !allows(wide, values, state))
          return false;
    return true;
  }

  Transfer at(NodeId node, const Tuple &tuple) {
    return {pass, pass.root, node, tuple, pass.nextOrdinal};
  }

  FunctionId flip;
  Run pass;
  CellId n, x, y;
  NodeId meeting;
};

void forAllPairs(
    llvm::function_ref<void(Meeting &, const Tuple &, const Tuple &)> check) {
  for (unsigned seed = 0; seed < 30 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Meeting function;
    const std::vector<Tuple> tuples = function.branchAtRandom(seed);
    ASSERT_GT(tuples.size(), 1U);
    for (const Tuple &a : tuples)
      for (const Tuple &b : tuples)
        check(function, a, b);
  }
}

TEST(Join, IsIdempotent) {
  forAllPairs([](Meeting &function, const Tuple &a, const Tuple &b) {
    const Tuple joined = function.joinOf(a, b);
    EXPECT_TRUE(function.joinOf(a, a) == a);
    EXPECT_TRUE(function.joinOf(joined, joined) == joined);
  });
}

TEST(Join, CoversBothTuples) {
  unsigned different = 0;
  forAllPairs([&](Meeting &function, const Tuple &a, const Tuple &b) {
    const Tuple joined = function.joinOf(a, b);
    EXPECT_TRUE(function.covers(joined, a));
    EXPECT_TRUE(function.covers(joined, b));
    different += function.covers(a, b) ? 0 : 1;
  });
  EXPECT_GT(different, 100U);
}

TEST(Join, IsCommutativeUpToCover) {
  forAllPairs([](Meeting &function, const Tuple &a, const Tuple &b) {
    EXPECT_TRUE(function.covers(function.joinOf(a, b), function.joinOf(b, a)));
  });
}

// This is how a fixpoint is noticed.
TEST(Join, IsUnchangedByWhatItHasTakenIn) {
  forAllPairs([](Meeting &function, const Tuple &a, const Tuple &b) {
    const Tuple joined = function.joinOf(a, b);
    EXPECT_TRUE(function.joinOf(joined, a) == joined);
    EXPECT_TRUE(function.joinOf(joined, b) == joined);
  });
}

TEST(Join, KeepsWhichValueGoesWithWhichState) {
  Meeting f;
  f.when(f.anything(), [&] {
    f.call(f.flip);
    f.set(f.x, f.number(1));
  });
  f.meeting = f.tail;
  f.finish();
  const auto tuples = f.arrivals(Body::entry(), startOf(f.pass).tuple);
  const Tuple joined = f.joinOf(tuples.at(0), tuples.at(1));
  const uint32_t even = f.analysis.automaton(0).entries.at(0);
  const uint32_t odd = f.analysis.automaton(0).entries.at(1);
  EXPECT_TRUE(f.allows(joined, {0, 0, 0}, even));
  EXPECT_TRUE(f.allows(joined, {0, 1, 0}, odd));
  EXPECT_FALSE(f.allows(joined, {0, 1, 0}, even));
  EXPECT_FALSE(f.allows(joined, {0, 0, 0}, odd));
}

TEST(Join, WideningEndsALoopAndCoversAllItsTurns) {
  Meeting f;
  f.meeting = f.loop(f.anything(), [&] {
    f.call(f.flip);
    f.set(f.x, f.sum(f.read(f.x), f.number(1)));
    f.set(f.y, f.sum(f.read(f.y), f.number(-3)));
  });
  f.finish();
  Tuple invariant = f.arrivals(Body::entry(), startOf(f.pass).tuple).at(0);
  for (unsigned round = 0;; ++round) {
    ASSERT_LT(round, 8U);
    const Tuple next = f.arrivals(f.meeting, invariant).at(0);
    const Tuple wider = f.joinOf(invariant, next, {round});
    if (std::exchange(invariant, wider) == wider)
      break;
  }
  for (const int turns : {0, 1, 2, 7, 1'000'000})
    EXPECT_TRUE(f.allows(invariant, {0, turns, -3 * turns},
                         f.analysis.automaton(0).entries.at(turns % 2)));
  EXPECT_FALSE(
      f.allows(invariant, {0, -1, 0}, f.analysis.automaton(0).entries.at(0)));
}

} // namespace
} // namespace pathverify
