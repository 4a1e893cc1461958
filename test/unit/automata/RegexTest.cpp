#include "llvm/Support/Regex.h"
#include "automata/FiniteAutomaton.h"
#include "rules/RuleText.h"
#include <random>
#include <set>

namespace pathverify {
namespace {

size_t stateCount(const std::string &body) {
  const Protocol protocol = withBody(body);
  return static_cast<FiniteAutomaton &>(*protocol.acceptor)
      .diagram()
      .states.size();
}

/// Without its spaces, this is a POSIX expression too.
std::string randomRegex(std::mt19937 &random, unsigned depth) {
  constexpr const char *Atoms[] = {"a", "b", "c", ".", "[a b]", "[^a]"};
  constexpr const char *Repeats[] = {"*", "+", "?", "{2}", "{1,3}", "{2,}"};
  if (depth == 0)
    return Atoms[random() % std::size(Atoms)];
  const std::string left = randomRegex(random, random() % depth);
  if (random() % 3 == 0)
    return "(" + left + ")" + Repeats[random() % std::size(Repeats)];
  const std::string right = randomRegex(random, depth - 1);
  return "(" + left + (random() % 2 == 0 ? " " : " | ") + right + ")";
}

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

TEST(Regex, AgreesWithPosixOnRandomExpressions) {
  std::vector<std::string> words = {""};
  for (size_t next = 0; words.size() < 364; ++next)
    for (const char *event : {"a ", "b ", "c "})
      words.push_back(words[next] + event);

  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (int round = 0; round < 150; ++round) {
    const std::string text = randomRegex(random, 4);
    const llvm::Regex posix("^" + withoutSpaces(text) + "$");
    const Protocol all = withBody("all " + text + ";");
    const Protocol none = withBody("none " + text + ";");
    for (const std::string &word : words) {
      const bool matches = posix.match(withoutSpaces(word));
      ASSERT_EQ(outcome(all, word) == "accepts", matches) << text << word;
      ASSERT_NE(outcome(none, word) == "accepts", matches) << text << word;
    }
  }
}

TEST(Regex, IsMinimal) {
  EXPECT_EQ(stateCount("all (a | b | c)* .*;"), 1U);
  EXPECT_EQ(stateCount("none .* a [^b]* c .*;"), 3U);
  EXPECT_EQ(stateCount("all (a b)* | (a b a b)* | a (b a)* b;"), 3U);
  EXPECT_EQ(stateCount("all .* a .{6};"), 128U);
  EXPECT_EQ(stateCount("all a{0,2000};"), 2002U);
}

TEST(Regex, ThreeDotsAreThreeEvents) {
  const Protocol protocol = withBody("all ...*;");
  EXPECT_EQ(outcome(protocol, "a"), "unfinished");
  EXPECT_EQ(outcome(protocol, "a b"), "accepts");
}

TEST(Regex, AnEmptyLanguageRejectsEverything) {
  const Protocol protocol = withBody("none .*;");
  EXPECT_EQ(outcome(protocol, ""), "unfinished");
  EXPECT_EQ(outcome(protocol, "a"), "violates");
}

TEST(Regex, NamesStatesAfterTheirShortestWords) {
  const auto acceptor = withBody("all (a b* c a)*;").acceptor;
  std::vector<std::string> names;
  for (const Configuration state : acceptor->entryCandidates())
    names.push_back(acceptor->describe(state));
  EXPECT_THAT(names, testing::ElementsAre("in the start state", "after 'a'",
                                          "after 'a', 'c'"));
}

TEST(Regex, RefusesWhatIsTooLarge) {
  for (const char *text : {".* a .{40}", "((a{4000}){4000}){4000}",
                           "(((){4000}){4000}){4000}", "(.?){4000} .* a .{11}"})
    EXPECT_THAT(
        mistakeIn("property p { event a, b; all " + std::string(text) + "; }"),
        testing::StartsWith("1:30: the expression is too large"));
}

} // namespace
} // namespace pathverify
