// What is particular to each kind of acceptor.
#include "automata/FiniteAutomaton.h"
#include "automata/GrammarAcceptor.h"
#include "automata/PushdownAutomaton.h"
#include "automata/TapeMachine.h"
#include "rules/RuleText.h"

namespace pathverify {
namespace {

using testing::StartsWith;

Configuration after(Acceptor &acceptor, llvm::StringRef letters) {
  Configuration at = acceptor.start();
  for (const char letter : letters)
    at = acceptor.step(at, EventId(letter - 'a')).next;
  return at;
}

TEST(FiniteAutomaton, NamesTheSinkThatItEnters) {
  const EventId open(0), move(1);
  FiniteAutomaton doors(
      {.eventCount = 2,
       .states = {{"shut", true}, {"ajar", true}, {"broken", false}},
       .edges = {{0, open, 1}, {0, move, 0}, {1, move, 2}}});
  const Transition bad = doors.step(after(doors, "a"), move);
  EXPECT_EQ(bad.kind, Transition::Violates);
  EXPECT_EQ(doors.describe(bad.next), "broken");
  EXPECT_FALSE(doors.step(after(doors, "a"), open).next);
}

TEST(PushdownAutomaton, PairsShareOneStack) {
  const Protocol protocol =
      rulesOf("property p { event a, b, c, d; balanced a/b, c/d, c/b; }")
          .protocols.back();
  EXPECT_EQ(outcome(protocol, "a c d b"), "accepts");
  EXPECT_EQ(outcome(protocol, "c b"), "accepts");
  EXPECT_EQ(outcome(protocol, "c a d"), "violates");
  EXPECT_EQ(protocol.acceptor->describe(after(*protocol.acceptor, "ac")),
            "inside 'a', 'c'");
}

TEST(PushdownAutomaton, ReadsAndReplacesTheTop) {
  const Protocol protocol = withBody(R"(automaton {
    start s;  accept s;
    s -a-> s push A;  s -b-> s pop A push B;  s -b-> s top B;
    s -c-> s pop B;   s -c-> error "too early" top A;
  })");
  EXPECT_EQ(outcome(protocol, "a b b c"), "accepts");
  EXPECT_EQ(outcome(protocol, "a b"), "unfinished");
  EXPECT_EQ(outcome(protocol, "a c"), "violates: too early");
  EXPECT_EQ(outcome(protocol, "b"), "violates");
}

TEST(PushdownAutomaton, StopsAtItsDepthLimit) {
  const Protocol protocol = withBody("balanced a/b;");
  const std::string full = repeated("a ", PushdownAutomaton::MaxDepth);
  EXPECT_EQ(outcome(protocol, full), "unfinished");
  EXPECT_THAT(outcome(protocol, full + "a"), StartsWith("limit"));
}

TEST(GrammarAcceptor, MergesWordsWithOneFuture) {
  const auto acceptor =
      withBody("grammar { S = S P | empty; P = a | b c; }").acceptor;
  EXPECT_EQ(after(*acceptor, "a"), after(*acceptor, "bcabc"));
}

TEST(GrammarAcceptor, StopsAtItsLengthLimit) {
  const Protocol protocol = withBody("grammar { S = a S b | empty; }");
  const std::string full = repeated("a ", GrammarAcceptor::MaxEvents);
  EXPECT_EQ(outcome(protocol, full), "unfinished");
  EXPECT_THAT(outcome(protocol, full + "a"), StartsWith("limit"));
}

TEST(TapeMachine, IsUndecidedIfItDoesNotHalt) {
  for (const std::string direction : {"left", "right"})
    EXPECT_EQ(outcome(withBody("machine { start go; accept done; go reads b -> "
                               "done; go reads a, blank -> go " +
                               direction + "; }"),
                      "a"),
              "undecided");
}

TEST(TapeMachine, GetsFewerStepsOnceItHasOftenFailedToHalt) {
  const Protocol protocol = withBody(R"(machine { start go; accept done;
      go reads a, blank -> go right;
      go reads b -> back writes X left;  back reads X -> back left;
      back reads blank -> skip right;  skip reads X -> skip right;
      skip reads b -> back writes X left;  skip reads blank -> done; })");
  std::string many;
  for (int count = 0; count < 100; ++count)
    many += "b ";
  EXPECT_EQ(outcome(protocol, many), "accepts");
  for (const char *word : {"a", "a a", "a a a", "a a a a"})
    EXPECT_EQ(outcome(protocol, word), "undecided");
  EXPECT_EQ(outcome(protocol, many + "b"), "undecided");
  EXPECT_EQ(outcome(protocol, "b b b"), "accepts");
}

TEST(TapeMachine, BoundedOneNeitherWritesNorPassesTheEnds) {
  for (const std::string direction : {"left", "right"}) {
    for (const std::string &atEnd : {direction, std::string("writes X")}) {
      const std::string body =
          "machine { start q; accept done; q reads a -> q " + direction +
          "; q reads blank -> done " + atEnd + "; }";
      EXPECT_EQ(outcome(withBody(body), "a"), "accepts");
      EXPECT_EQ(outcome(withBody("bounded " + body), "a"), "unfinished");
    }
  }
}

TEST(TapeMachine, StopsAtItsLengthLimit) {
  const Protocol protocol = withBody("machine { start q; accept q; }");
  const std::string full = repeated("a ", TapeMachine::MaxEvents);
  EXPECT_EQ(outcome(protocol, full), "accepts");
  EXPECT_THAT(outcome(protocol, full + "a"), StartsWith("limit"));
}

} // namespace
} // namespace pathverify
