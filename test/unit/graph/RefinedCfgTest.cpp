#include "graph/CallGraph.h"
#include "graph/ResultUse.h"
#include "graph/TraceFlowGraph.h"
#include "support/Sketch.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

class Graphs : public testing::Test, public Sketch {
protected:
  Graphs() : Sketch("property p { event a, b; all (a b)*; }") {}

  /// With the events as the alphabet.
  RefinedCfg refine(FunctionId function) {
    const FunctionGraph &whole = graph.graphOf(function);
    return {whole.body, whole.loops, [&](const Node &node) {
              const auto *call = node.as<Call>();
              return call && calls.reach(call->callee).hasEvents();
            }};
  }

  CallGraph calls{program, rules, ProtocolId(0)};
  TraceFlowGraph graph{program};
};

TEST_F(Graphs, NodesOutsideTheAlphabetAreRemoved) {
  const FunctionId function = define("f");
  const NodeId fork = when(anything(), [&] { call(declare("work")); });
  const NodeId a = call(event("a"));
  leave();
  const RefinedCfg refined = refine(function);
  EXPECT_FALSE(refined.contains(fork));
  EXPECT_EQ(refined.advance(Body::entry()), a);
}

TEST_F(Graphs, AForkBetweenDifferentEventsStays) {
  const FunctionId function = define("f");
  const NodeId fork = when(anything(), [&] { call(event("a")); });
  const NodeId b = call(event("b"));
  leave();
  const RefinedCfg refined = refine(function);
  EXPECT_TRUE(refined.contains(fork));
  EXPECT_FALSE(refined.isJoin(fork));
  EXPECT_TRUE(refined.isJoin(b));
}

TEST_F(Graphs, ALoopIsOrderedBeforeWhatFollowsAndKeepsItsCounterLive) {
  const FunctionId function = define("f");
  const CellId i = local("i", ScalarType::integer());
  const NodeId first = set(i, number(0));
  NodeId turn;
  const NodeId head = loop(less(read(i), number(9)),
                           [&] { turn = set(i, sum(read(i), number(1))); });
  const NodeId end = leave();
  const auto &[body, loops, liveness, refined] = graph.graphOf(function);
  EXPECT_TRUE(refined.contains(first));
  EXPECT_EQ(loops.loopOf(turn), head);
  EXPECT_LT(loops.endOf(head), loops.placeOf(end));
  EXPECT_TRUE(liveness.isLive(i, loops.placeOf(head)));
  EXPECT_FALSE(liveness.isLive(i, loops.placeOf(first)));
  EXPECT_FALSE(liveness.isLive(i, loops.placeOf(end)));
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
