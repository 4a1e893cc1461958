#include "rules/RuleText.h"
#include <random>

namespace pathverify {
namespace {

using testing::HasSubstr;

/// `@` stands before the token that the error must point at.
void expectMistake(std::string text, const std::string &message) {
  const size_t at = text.find('@');
  text.erase(at, 1);
  EXPECT_THAT(
      mistakeIn(text),
      testing::AllOf(testing::StartsWith("1:" + std::to_string(at + 1) + ": "),
                     HasSubstr(message)))
      << text;
}

void expectInProperty(const std::string &text, const std::string &message) {
  expectMistake("property p(c) { event a, b; " + text + " }", message);
}

void expectInPattern(const std::string &text, const std::string &message) {
  expectInProperty("all a; event e: " + text + ";", message);
}

void expectInAutomaton(const std::string &text, const std::string &message) {
  expectInProperty("automaton { start x; accept x; " + text + " }", message);
}

TEST(Mistakes, InTokens) {
  expectMistake("entry @/* f;", "the comment is not closed");
  expectMistake("entry @\"f;\n\";", "not closed on its line");
  expectMistake("@#define X", "unexpected character '#'");
  expectMistake(std::string("entry @\0;", 9), "unexpected byte 0x00");
  expectMistake("entry @\"\xFF\";", "not valid UTF-8");
  expectMistake("entry @“f”;", "unexpected character U+201C");
  expectMistake("entry f@；", "unexpected character U+FF1B");
  expectMistake("entry dé@\u00ADbut;", "unexpected character U+00AD");
  expectInAutomaton("x -a@→ x;", "unexpected character U+2192");
  expectMistake("entry f@\n\n", "expected ';' before the end");
}

TEST(Mistakes, InCountsFormatsAndInterrupts) {
  expectInProperty("counted @a/a;", "two different events");
  expectInProperty("counted a/@z;", "'z'");
  expectInPattern("f(_) @for \"N\"", "ends in a format");
  expectInPattern("f(_, ...) @for \"\"", "at least one letter");
  expectInPattern("f(p) on *@q", "'q' is not an argument");
  expectInAutomaton("x -a-> x @\"why\";", "'error' or 'undecided'");
  expectInProperty("all a; separate @roots;", "expected 'entries'");
  expectMistake("interrupt @\"on_*\" {}", "names one handler");
  expectMistake("interrupt h {} interrupt @h {}", "is already an interrupt");
}

TEST(Mistakes, InStatements) {
  expectMistake("@propety p {}", "expected a rule such as");
  expectMistake("use @imgiu;", "unknown pack 'imgiu'");
  expectMistake("use @\"no.pv\";", "cannot read the rules in '/src/no.pv'");
  expectMistake("disable @stdoi;", "unknown pack or property 'stdoi'");
  expectMistake("disable @runtime;", "cannot be disabled");
  expectMistake("option @fast;", "unknown option 'fast'");
  expectMistake("option @method=guess;", "not 'guess'");
  expectMistake("option @rules=x;", "cannot set 'rules'");
  expectMistake("exclude @deps;", "expected a glob in quotes");
  expectMistake("starts @f;", "expected 'thread'");
  expectMistake("cancels @f;", "expected 'thread'");
  expectMistake("sets @f;", "expected 'jump'");
  expectMistake("throws f as @;", "expected a class");
  expectMistake("throws f as A, @;", "expected a class");
  expectMistake("models @sorting: f;", "unknown operation 'sorting'");
}

TEST(Mistakes, InProtocols) {
  expectMistake("property @fd { event a; all a; }", "by the pack 'fd'");
  expectMistake("property @zlib { event a; all a; } use zlib;", "by the pack");
  expectMistake(
      "property p { event a; all a; } constraint @p { event a; all a; }",
      "already declared at /src/a.c:1");
  expectMistake("property @p { event a; }", "has no body");
  expectMistake("property @p { all .; }", "has no event");
  expectMistake("property p { event a; all a; @ignore x; }", "needs an object");
  expectMistake("property p { event a: @x = f(); all a; }", "no object 'x'");
  expectMistake("property p { event a; all a;@", "expected '}'");
  expectInProperty("event @a; all a;", "already declared");
  expectInProperty("all a; @none b;", "already has a body");
  expectInProperty("all a; per thread; @per thread;",
                   "already has this clause");
  expectInProperty("all a; ignore d @== 0;", "must test the object 'c'");
  expectInProperty("all a; if @odd { all b; }", "unknown trait 'odd'");
}

TEST(Mistakes, InClauses) {
  expectInProperty("all a; ignore c == 0 except @z;", "unknown event 'z'");
  expectInProperty("all a; unfinished at @noon;", "expected 'exit'");
  expectInProperty("all a; unfinished at jump; @unfinished at jump;",
                   "already has this clause");
}

TEST(Mistakes, InOwners) {
  expectMistake("property p { event a; all a; @owner o: f(o); }",
                "needs an object");
  expectInProperty("all a; owner @c: f(c);", "another name than the object");
  expectInProperty("all a; owner o: @f(c);", "where the owner 'o' is");
  expectInProperty("all a; owner o: f(c, o); @owner q: g(c, q);",
                   "already has this clause");
  expectInProperty("all a; owner o: f(c, o); event e: @o = g();",
                   "does not make it");
  expectInProperty("all a; owner o: f(c, o); event e: g(@*o);",
                   "does not make it");
  expectMistake("extend @stdio(f) { owner o: g(f, o); }", "has no owner 'o'");
}

TEST(Mistakes, InExtensions) {
  expectMistake("extend @nothing { }", "unknown property 'nothing'");
  expectMistake("extend stdio(f) { event @shut: g(f); }",
                "unknown event 'shut'");
  expectMistake("extend @stdio { event use: g(); }", "write 'extend stdio(f)'");
  expectMistake("extend stdio(x) { event use: g(x, @f); }", "names the object");
  expectMistake("extend stdio(f) { @all use; }", "expected 'event'");
}

TEST(Mistakes, InPatterns) {
  expectInPattern("@f(_)", "does not say where the object 'c' is");
  expectInPattern("c = f(@c)", "names the object 'c' twice");
  expectInPattern("f(*@d)", "the object is called 'c', not 'd'");
  expectInPattern("f(c[@-1])", "the index must be");
  expectInPattern("f(...@, c)", "expected ')'");
  expectInPattern("f(c, @99999999999999999999)", "at most 64 bits");
  expectInPattern("f(c) when 1 @when 2", "already has a condition");
  expectInPattern("f(c) times @-1", "cannot be negative");
  expectInPattern("f(c) when c @is recursive", "patterns of a trait");
  expectInPattern("[[@noreturn]](c)", "unknown attribute");
  expectInPattern("[[@acquire_capability]](_, c)", "no other argument");
  expectInPattern("[[@macro TAKES]](_, c)", "takes one argument");
}

TEST(Mistakes, InBodies) {
  expectInProperty("all a @z;", "unknown event 'z'; the events are a, b");
  expectInProperty("all a | @;", "expected an event");
  expectInProperty("all (a @;", "expected ')'");
  expectInProperty("all a{@3,2};", "lower bound");
  expectInProperty("balanced a/b, @b/a;", "both open and close");
  expectInProperty("balanced a/b, @a/b;", "listed twice");
  expectInProperty("grammar { S = a @T; }", "unknown event or rule 'T'");
  expectInProperty("grammar { @a = b; }", "is an event");
  expectInProperty("grammar @{ }", "no rule");
  expectInProperty("machine { start q; accept r; q reads @a -> q; }",
                   "the machine never halts once 'q' reads 'a'");
  expectInProperty("machine { start q; accept r; q reads @a -> p writes X;"
                   "p reads X -> q writes a; }",
                   "the machine never halts once 'q' reads 'a'");
  expectInProperty("machine { start q; accept q; q reads @X -> q; }",
                   "unknown tape symbol 'X'");
  expectInProperty("machine { start q; accept q; q reads a, @a -> q; }",
                   "not deterministic");
}

TEST(Mistakes, InAutomata) {
  expectInProperty("automaton @{ accept x; x -a-> x; }", "no start state");
  expectInProperty("automaton @{ start x; x -a-> x; }", "no accepting state");
  expectInProperty("automaton { start @y; accept x; x -a-> x; }",
                   "unknown state 'y'");
  expectInAutomaton("@start y;", "already a start state");
  expectInAutomaton("x -a-> x; accept @y;", "unknown state 'y'");
  expectInAutomaton("x -@z-> x;", "unknown event 'z'");
  expectInAutomaton("x -a-> x; x -@a-> y;", "not deterministic");
  expectInAutomaton("x -a-> x push A; x -@a-> x pop A;", "not deterministic");
  expectInAutomaton("x -a-> x pop @A;", "no transition pushes it");
  expectInAutomaton("x -a-> y @\"no\";", "only a transition to 'error'");
  expectInAutomaton("unfinished @x \"no\";", "never unfinished");
}

TEST(Limits, AreStated) {
  const auto inProperty = [](const std::string &text) {
    return mistakeIn("property p { event a; " + text + "; }");
  };
  const std::string deep = "nested more than 64 deep";
  EXPECT_THAT(inProperty("all " + repeated("(", 200'000)), HasSubstr(deep));
  EXPECT_THAT(inProperty("all a" + repeated("*", 200'000)), HasSubstr(deep));
  EXPECT_THAT(inProperty("event b: f() when " + repeated("!(", 100'000)),
              HasSubstr(deep));
  EXPECT_THAT(inProperty("event b: f() when 1" + repeated("&&1", 100'000)),
              HasSubstr("more than 256 operands"));
  EXPECT_THAT(mistakeIn(repeated("entry f;", 200'000)), HasSubstr("1 MiB"));

  std::string events = "event e", states;
  for (int n = 0; n < 5000; ++n) {
    events += ", e" + std::to_string(n);
    states += "s" + std::to_string(n) + " -a-> s0;";
  }
  EXPECT_THAT(inProperty(events), HasSubstr("more than 256 events"));
  EXPECT_THAT(inProperty("automaton { start s0; accept s0; " + states + "}"),
              HasSubstr("more than 4096 states"));
}

TEST(Mistakes, DamagedRulesAreReadOrLocated) {
  const std::string text = R"(
    option no-error ; exclude "a/**" ; trait t ( x ) : x = M | f ( x , y ) when y is t ;
    property p ( c ) "d" { event a : c = f ( ... ) when ! ( result & 1 ) ; event b ;
      automaton { start x ; accept x ; x - a -> x push A ; x - b -> x pop A ;
        unfinished x "m" ; } if t { all ( a [ ^ a ] { 1 , 2 } ) * ; } }
    property q { event a , b ; grammar { S = a S b | empty ; } neutral except f ; }
    property r { event a , b ; balanced a / b ; } extend r { event a : T :: ~ T ( ) ; }
    property s { event a ; bounded machine { start q ; accept r ; q reads a -> r writes X left ; } })";
  ASSERT_EQ(mistakeIn(text), "");
  llvm::SmallVector<llvm::StringRef> tokens;
  llvm::SplitString(text, tokens);
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (size_t at = 0; at < tokens.size(); ++at) {
    auto without = tokens, replaced = tokens;
    without.erase(without.begin() + at);
    replaced[at] = tokens[random() % tokens.size()];
    for (const auto &damaged :
         {llvm::ArrayRef(tokens).take_front(at), llvm::ArrayRef(without),
          llvm::ArrayRef(replaced)})
      ASSERT_THAT(mistakeIn(llvm::join(damaged, " ")),
                  testing::MatchesRegex("(1:[0-9]+: .+)?"));
  }
}

} // namespace
} // namespace pathverify
