// What every kind of acceptor owes the engines, checked on all short words
// against a direct definition of its language.
#include "rules/RuleText.h"
#include <functional>
#include <map>
#include <set>

namespace pathverify {
namespace {

constexpr size_t MaxLength = 7;

/// A word is a string of the letters a, b and c.
struct Language {
  std::string name, body;
  std::function<bool(const std::string &)> contains;
  /// Only a tape machine cannot judge a prefix.
  bool judgesPrefixes = true;
};

std::ostream &operator<<(std::ostream &out, const Language &language) {
  return out << language.body;
}

bool nests(const std::string &word) {
  int depth = 0;
  for (const char letter : word) {
    depth += letter == 'a' ? 1 : 0;
    depth -= letter == 'b' ? 1 : 0;
    if (depth < 0)
      return false;
  }
  return depth == 0;
}

bool nestsWithoutC(const std::string &word) {
  return nests(word) && word.find('c') == std::string::npos;
}

bool isEvenRuns(const std::string &word, llvm::StringRef letters) {
  std::string expected;
  for (const char letter : letters)
    expected.append(word.size() / letters.size(), letter);
  return word == expected;
}

const std::string ThreeRuns = R"({
  start scan;  accept done;
  scan reads a -> find_b writes X right;
  scan reads Y -> rest right;
  scan reads blank -> done;
  find_b reads a, Y -> find_b right;
  find_b reads b -> find_c writes Y right;
  find_c reads b, Z -> find_c right;
  find_c reads c -> back writes Z left;
  back reads a, b, Y, Z -> back left;
  back reads X -> scan right;
  rest reads Y -> rest right;
  rest reads Z -> last right;
  last reads Z -> last right;
  last reads blank -> done;
})";

std::vector<Language> languages() {
  using Word = const std::string &;
  const auto isThreeRuns = [](Word word) { return isEvenRuns(word, "abc"); };
  return {
      {"All", "all .* a . .;",
       [](Word word) { return word.size() > 2 && word.rbegin()[2] == 'a'; }},
      {"None", "none .* a b .*;",
       [](Word word) { return word.find("ab") == std::string::npos; }},
      {"Automaton",
       "automaton { start x; accept x; x -a-> y; y -b-> x; x -c-> trap; }",
       [](Word word) { return word == repeated("ab", word.size() / 2); }},
      {"Balanced", "balanced a/b;", nests},
      {"Pushdown", R"(automaton {
         start up;  accept up, down;
         up -a-> up push A;  up, down -b-> down pop A;
         up -c-> down push Stuck;
       })",
       [](Word word) { return isEvenRuns(word, "ab"); }},
      {"AmbiguousGrammar", "grammar { S = empty | a S b | S S; }",
       nestsWithoutC},
      {"LeftRecursiveGrammar",
       "grammar { S = S a S b | S C | empty; C = c | C; }", nests},
      {"HiddenEmptyGrammar",
       "grammar { S = E E a S E b | E | c Stuck; E = F F; F = empty; "
       "Stuck = a Stuck; }",
       [](Word word) { return isEvenRuns(word, "ab"); }},
      {"Palindromes",
       "grammar { S = empty | a | b | c | a S a | b S b | c S c; }",
       [](Word word) {
         return word == std::string(word.rbegin(), word.rend());
       }},
      {"BoundedMachine", "bounded machine " + ThreeRuns, isThreeRuns, false},
      {"TuringMachine", "machine " + ThreeRuns, isThreeRuns, false},
  };
}

class Laws : public testing::TestWithParam<Language> {
protected:
  Laws() {
    std::vector<std::string> words = {""};
    reached[""] = acceptor->start();
    for (size_t next = 0; words[next].size() < MaxLength; ++next)
      for (const char letter : {'a', 'b', 'c'})
        words.push_back(words[next] + letter);
    for (const std::string &word : llvm::drop_begin(words)) {
      const Configuration from = reached[word.substr(0, word.size() - 1)];
      const Transition move =
          from ? acceptor->step(from, EventId(word.back() - 'a'))
               : Transition{Transition::Violates};
      reached[word] =
          move.kind == Transition::Moves ? move.next : Configuration();
    }
  }

  bool accepts(const std::string &word) {
    const Configuration at = reached[word];
    return at && acceptor->acceptance(at) == Acceptance::Accepts;
  }

  std::shared_ptr<Acceptor> acceptor = withBody(GetParam().body).acceptor;
  /// None for a word that is violated.
  std::map<std::string, Configuration> reached;
};

TEST_P(Laws, AcceptsExactlyItsLanguage) {
  for (const auto &[word, at] : reached)
    ASSERT_EQ(accepts(word), GetParam().contains(word)) << word;
}

TEST_P(Laws, ViolatesAsSoonAsNothingCanBeAccepted) {
  std::set<std::string> viable;
  for (const auto &[word, at] : reached)
    for (size_t size = 0; size <= word.size() && accepts(word); ++size)
      viable.insert(word.substr(0, size));
  for (const auto &[word, at] : reached)
    if (word.size() <= MaxLength / 2)
      ASSERT_EQ(static_cast<bool>(at),
                viable.contains(word) || !GetParam().judgesPrefixes)
          << word;
}

TEST_P(Laws, StepsAreRepeatable) {
  for (const auto &[word, at] : reached) {
    if (!at)
      continue;
    Configuration again = acceptor->start();
    for (const char letter : word)
      again = acceptor->step(again, EventId(letter - 'a')).next;
    ASSERT_EQ(again, at) << word;
  }
}

TEST_P(Laws, EntryCandidatesAreReachableAndNearestFirst) {
  std::map<Configuration, size_t> distance;
  for (const auto &[word, at] : reached) {
    size_t &known = distance.try_emplace(at, word.size()).first->second;
    known = std::min(known, word.size());
  }
  distance.erase(Configuration());

  const std::vector<Configuration> candidates = acceptor->entryCandidates();
  ASSERT_EQ(candidates.front(), acceptor->start());
  EXPECT_EQ(std::set(candidates.begin(), candidates.end()).size(),
            candidates.size());
  size_t previous = 0;
  for (const Configuration candidate : candidates) {
    ASSERT_TRUE(distance.contains(candidate));
    EXPECT_GE(distance[candidate], previous);
    previous = distance[candidate];
    EXPECT_NE(acceptor->describe(candidate), "");
  }
  if (acceptor->power() == Acceptor::Power::Finite)
    EXPECT_EQ(candidates.size(), distance.size());
}

INSTANTIATE_TEST_SUITE_P(EveryKind, Laws, testing::ValuesIn(languages()),
                         [](const auto &test) { return test.param.name; });

} // namespace
} // namespace pathverify
