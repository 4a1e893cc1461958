#include "graph/ResultUse.h"
#include "graph/TraceFlowGraph.h"
#include "support/Sketch.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

class Graphs : public testing::Test, public Sketch {
protected:
  Graphs() : Sketch("property p { event a, b; all (a b)*; }") {}

  CallGraph calls{program, rules, ProtocolId(0)};
  Alphabet alphabet{program, calls, false};
  TraceFlowGraph graph{program, alphabet};
};

TEST_F(Graphs, NodesOutsideTheAlphabetAreRemoved) {
  const FunctionId function = define("f");
  const NodeId fork = when(anything(), [&] { call(declare("work")); });
  const NodeId a = call(event("a"));
  leave();
  const RefinedCfg &refined = graph.graphOf(function);
  EXPECT_FALSE(refined.contains(fork));
  EXPECT_EQ(refined.advance(Body::entry()), a);
  EXPECT_THAT(refined.detour(Body::entry()), testing::Contains(fork));
}

TEST_F(Graphs, AForkBetweenDifferentEventsStays) {
  const FunctionId function = define("f");
  const NodeId fork = when(anything(), [&] { call(event("a")); });
  leave();
  EXPECT_TRUE(graph.graphOf(function).contains(fork));
  EXPECT_FALSE(graph.graphOf(function).isInAlphabet(fork));
}

TEST_F(Graphs, AConstraintAddsItsVariableToTheAlphabet) {
  const FunctionId function = define("f");
  const CellId i = local("i", ScalarType::integer());
  const NodeId first = set(i, number(0));
  const NodeId head =
      loop(less(read(i), number(9)), [&] { set(i, sum(read(i), number(1))); });
  const NodeId end = leave();
  EXPECT_FALSE(graph.graphOf(function).contains(first));

  VariableConstraints constraints;
  constraints.variables.insert(i);
  alphabet.constrain(constraints);
  RefinedCfg &refined = graph.graphOf(function);
  EXPECT_TRUE(refined.contains(first));
  EXPECT_TRUE(refined.loopWrites(head, i));
  EXPECT_TRUE(refined.isLive(i, head));
  EXPECT_FALSE(refined.isLive(i, first));
  EXPECT_FALSE(refined.isLive(i, end));
}

TEST_F(Graphs, EventsAreReachedThroughRecursion) {
  const FunctionId inner = define("inner");
  call(inner);
  call(event("b"));
  leave();
  const FunctionId outer = define("outer");
  call(inner);
  leave();
  EXPECT_FALSE(calls.reach(outer).events.test(0));
  EXPECT_TRUE(calls.reach(outer).events.test(1));
}

TEST_F(Graphs, AFunctionWithoutAnExitDoesNotReturn) {
  const FunctionId function = define("fatal");
  call(declare("abort"));
  EXPECT_FALSE(calls.mayReturn(function));
}

TEST_F(Graphs, AResultIsTestedThroughACopyUntilItIsOverwritten) {
  const FunctionId function = define("f");
  const CellId result = local("result", ScalarType::integer());
  const CellId status = local("status", ScalarType::integer());
  const NodeId first = add(Call{.callee = declare("g"), .result = result});
  const NodeId second = add(Call{.callee = declare("g"), .result = result});
  set(status, read(result));
  when(less(read(status), number(0)), [] {});
  leave();
  const Body &made = program.body(function);
  EXPECT_EQ(useOfResult(program, made, first), ResultUse::Untested);
  EXPECT_EQ(useOfResult(program, made, second), ResultUse::Tested);
}

} // namespace
} // namespace pathverify
