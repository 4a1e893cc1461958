// The method's worked example: `if (stopped) open; if (stopped) close; move`.
#include "engine/StatePropagation.h"
#include "verdict/Verify.h"
#include "support/Sketch.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::ElementsAre;

class Elevator : public testing::Test, public Sketch {
protected:
  Elevator()
      : Sketch(R"(property elevator {
          event open, close, move;
          automaton {
            start s1;  accept s1, s2;
            s1 -close-> s1;  s1 -move-> s1;  s1 -open-> s2;
            s2 -open-> s2;   s2 -close-> s1; s2 -move-> s3;
            s3 -open-> s3;   s3 -close-> s3; s3 -move-> s3;
          }
        })") {
    defineRoot("ride", Root::Entry);
    stopped = parameter("stopped", ScalarType::boolean());
    a = when(read(stopped), [&] { b = call(event("open")); });
    c = when(read(stopped), [&] { d = call(event("close")); });
    e = call(event("move"));
    leave();
  }

  /// The states of the nodes A to E, as in "s1,s2".
  std::vector<std::string> states(const VariableConstraints &constraints) {
    Terms terms;
    Solver solver(terms);
    Analysis analysis(program, rules, options, ProtocolId(0), terms, solver);
    analysis.alphabet.constrain(constraints);
    pathverify::Run run(analysis, program.roots.front(), {});
    StatePropagation propagation(run);
    propagation.propagate(options.budget);
    std::vector<std::string> all;
    for (const NodeId node : {a, b, c, d, e}) {
      std::string &names = all.emplace_back();
      for (const Configuration state : propagation.statesAfter(node))
        names += (names.empty() ? "" : ",") +
                 analysis.property.acceptor->describe(state);
    }
    return all;
  }

  Options options;
  CellId stopped;
  NodeId a, b, c, d, e;
};

TEST_F(Elevator, WithoutConstraintsTheSinkIsReached) {
  EXPECT_THAT(states({}), ElementsAre("s1", "s2", "s1,s2", "s1", "s1,s3"));
}

TEST_F(Elevator, TheVariableConstraintKillsThePathThroughBAndNotD) {
  VariableConstraints constraints;
  constraints.variables.insert(stopped);
  constraints.tests.insert(read(stopped));
  EXPECT_THAT(states(constraints),
              ElementsAre("s1", "s2", "s1,s2", "s1", "s1"));
}

TEST_F(Elevator, TheConstraintIsFoundFromTheSpuriousPath) {
  EXPECT_EQ(verify(program, rules, options).at(0).verdict, Verdict::Verified);
}

TEST_F(Elevator, WithConstraintsOffThereIsNoConclusion) {
  options.variableConstraints = false;
  const Result result = verify(program, rules, options).at(0);
  EXPECT_EQ(result.verdict, Verdict::Inconclusive);
  EXPECT_THAT(result.reason, testing::HasSubstr("constraints are off"));
}

} // namespace
} // namespace pathverify
