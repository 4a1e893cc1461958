// The method's worked example: `if (stopped) open; if (stopped) close; move`.
#include "engine/Search.h"
#include "support/Analysed.h"
#include "verdict/Verify.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>
#include <set>

namespace pathverify {
namespace {

using testing::ElementsAre;

/// The states after each node. A path's mark is the node that it is at.
class StatesAfter final : public Guide {
public:
  explicit StatesAfter(Acceptor &acceptor) : acceptor(acceptor) {}

  bool leads(const Tuple &tuple, const Frame & /*frame*/, NodeId next,
             uint64_t &mark) override {
    std::set<std::string> &states = names[std::exchange(mark, next.index)];
    if (tuple.objects.empty())
      states.insert(acceptor.describe(acceptor.start()));
    for (const Object &object : tuple.objects)
      for (const Case &each : object.cases)
        states.insert(acceptor.describe(Configuration(each.effect.to)));
    return true;
  }
  void meets(const Finding &finding, uint64_t mark) override {
    if (finding.kind == Finding::BadEvent)
      names[mark].insert(acceptor.describe(
          acceptor.step(Configuration(finding.effect.to), finding.event).next));
  }
  void ends(const Tuple & /*tuple*/, uint64_t /*mark*/) override {}

  std::map<uint64_t, std::set<std::string>> names;

private:
  Acceptor &acceptor;
};

class Elevator : public testing::Test, public Analysed {
protected:
  Elevator()
      : Analysed(R"(property elevator {
          event open, close, move;
          automaton {
            start s1;  accept s1, s2;
            s1 -close-> s1;  s1 -move-> s1;  s1 -open-> s2;
            s2 -open-> s2;   s2 -close-> s1; s2 -move-> s3;
            s3 -open-> s3;   s3 -close-> s3; s3 -move-> s3;
          }
        })") {
    defineRoot("ride", Root::Entry);
    const CellId stopped = parameter("stopped", ScalarType::boolean());
    a = when(read(stopped), [&] { b = call(event("open")); });
    c = when(read(stopped), [&] { d = call(event("close")); });
    e = call(event("move"));
    leave();
  }

  /// The states of the nodes A to E, as in "s1,s2".
  std::vector<std::string> states() {
    Search search(analysis, program.roots.front(), 4);
    search.run.focus = {Focus::All};
    search.run.usesConstraints = options.variableConstraints;
    StatesAfter after(*analysis.property.acceptor);
    search.explore(options.budget, &after);
    std::vector<std::string> all;
    for (const NodeId node : {a, b, c, d, e})
      all.push_back(llvm::join(after.names[node.index], ","));
    return all;
  }

  /// The nodes at which state propagation finds an error.
  std::vector<NodeId> errors() {
    std::vector<NodeId> nodes;
    for (const Finding &finding :
         summaries
             .summaryOf(analysis, {program.roots.front().function,
                                   analysis.propertyId,
                                   Precision::Coarse,
                                   {.kind = Root::Entry}})
             .findings)
      nodes.push_back(finding.site.node);
    return nodes;
  }

  NodeId a, b, c, d, e;
};

TEST_F(Elevator, WithoutConstraintsTheSinkIsReached) {
  options.variableConstraints = false;
  EXPECT_THAT(states(), ElementsAre("s1", "s2", "s1,s2", "s1", "s1,s3"));
  EXPECT_THAT(errors(), ElementsAre(e));
}

TEST_F(Elevator, TheVariableConstraintKillsThePathThroughBAndNotD) {
  EXPECT_THAT(states(), ElementsAre("s1", "s2", "s1,s2", "s1", "s1"));
  EXPECT_THAT(errors(), testing::IsEmpty());
}

TEST_F(Elevator, ConstraintsAreOnByDefault) {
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
