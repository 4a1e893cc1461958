#include "rules/RuleText.h"

namespace pathverify {
namespace {

using testing::ElementsAre;
using Place = CallPattern::ObjectPlace;

std::vector<CallPattern> patternsOf(const std::string &text) {
  return rulesOf("property p(c) { event e: " + text + "; all e; }")
      .protocols.back()
      .events[0]
      .patterns;
}

std::string print(const Condition &condition) {
  constexpr const char *Spellings[] = {
      "",  "",  "<result>", "is", "untyped", "defined", "!",  "&&", "||",
      "&", "+", "-",        "==", "!=",      "<",       "<=", ">",  ">="};
  if (condition.kind == Condition::Integer)
    return std::to_string(condition.value);
  std::string text = Spellings[condition.kind] + condition.name;
  for (const Condition &operand : condition.operands)
    text += " " + print(operand);
  return condition.operands.empty() ? text : "(" + text + ")";
}

std::string print(const std::optional<Condition> &condition) {
  return condition ? print(*condition) : "";
}

TEST(Patterns, PlaceTheObject) {
  const auto patterns = patternsOf(
      "c = make(...) | c.db::Client::query() | f(_, c) | g(*c) | h(c[1], ...)");
  ASSERT_EQ(patterns.size(), 5U);
  EXPECT_EQ(patterns[0].object, Place::Result);
  EXPECT_TRUE(patterns[0].acceptsMoreArguments);
  EXPECT_EQ(patterns[1].object, Place::Receiver);
  EXPECT_EQ(patterns[1].name.text, "db::Client::query");
  EXPECT_EQ(patterns[2].arguments[0].kind, ArgumentPattern::Any);
  EXPECT_EQ(patterns[2].arguments[1].kind, ArgumentPattern::Object);
  EXPECT_FALSE(patterns[2].acceptsMoreArguments);
  EXPECT_EQ(patterns[3].arguments[0].kind, ArgumentPattern::ObjectOutput);
  EXPECT_EQ(patterns[4].arguments[0].kind, ArgumentPattern::ObjectOutput);
  EXPECT_EQ(patterns[4].arguments[0].value, 1);
}

TEST(Patterns, NameSpecialMembers) {
  std::vector<std::string> names;
  for (const CallPattern &pattern : patternsOf(
           "c.T::T(...) | c.T :: ~ T() | c.T::operator()() | ::free(c) | "
           "c.T::operator<<(_) | c.T::operator bool() | c.T::operator[](_) | "
           "operator==(c, _) | operator(c)"))
    names.push_back(pattern.name.text);
  EXPECT_THAT(names, ElementsAre("T::T", "T::~T", "T::operator()", "free",
                                 "T::operator<<", "T::operator bool",
                                 "T::operator[]", "operator==", "operator"));
}

TEST(Patterns, TakeConstants) {
  const auto arguments =
      patternsOf("f(c, -1, 0x10u, 010, 'a', true, nullptr, Mode::Fast)")[0]
          .arguments;
  std::vector<int64_t> values;
  for (const ArgumentPattern &argument : arguments)
    if (argument.kind == ArgumentPattern::Integer)
      values.push_back(argument.value);
  EXPECT_THAT(values, ElementsAre(-1, 16, 8, 'a', 1, 0));
  EXPECT_EQ(arguments.back().name, "Mode::Fast");
}

TEST(Patterns, EachHasItsOwnClauses) {
  const auto patterns = patternsOf(
      "f(c, x) when result != 0 && x & 8 == 0 || !(x >= MAX) | "
      "g(c, n) times n assuming result < 1 | h(c, result) when result > 0");
  EXPECT_EQ(print(patterns[0].condition),
            "(|| (&& (!= <result> 0) (== (& x 8) 0)) (! (>= x MAX)))");
  EXPECT_FALSE(patterns[0].assumed || patterns[0].times);
  EXPECT_TRUE(patterns[1].assumed);
  EXPECT_EQ(print(patterns[1].times), "n");
  EXPECT_EQ(print(patterns[2].condition), "(> result 0)");
}

TEST(Patterns, NameAttributes) {
  const CallPattern pattern = patternsOf("[[acquire_capability]](c)")[0];
  EXPECT_EQ(pattern.form, CallPattern::Form::Attribute);
  EXPECT_EQ(pattern.name.text, "acquire_capability");
}

TEST(Protocols, KeepTheirClauses) {
  const Protocol protocol = rulesOf(R"(
    constraint p(c) "{c} is " "fine" {
      all a b;  // before its events
      event a, b: f(c);
      borrows peek(c) | look(c);  takes adopt(c) when result == 0;
      ignore c < 0;  per thread;  unfinished at exit;  neutral except f, "Begin*";
    })")
                                .protocols.back();
  EXPECT_EQ(protocol.description, "{} is fine");
  EXPECT_TRUE(protocol.isConstraint && protocol.perThread &&
              protocol.unfinishedAtExit && protocol.neutral);
  EXPECT_TRUE(protocol.events[0].boundByAnnotation);
  EXPECT_FALSE(protocol.events[1].boundByAnnotation);
  EXPECT_EQ(protocol.borrowers.size(), 2U);
  EXPECT_EQ(protocol.takers.size(), 1U);
  EXPECT_EQ(print(protocol.ignore), "(< c 0)");
  EXPECT_TRUE(protocol.neutralExceptions[1].matches("BeginMenu"));
}

TEST(Protocols, AutomataHaveMessages) {
  const Protocol protocol =
      rulesOf(R"(property p(c) { event a, b, c; automaton {
    start x;  accept x;  x -a-> y;  y -b-> x;  y -a-> impossible;
    x, y -c-> error "{c} \"breaks\" {d}";  unfinished y "{c} waits";
  } })")
          .protocols.back();
  EXPECT_EQ(outcome(protocol, "a b"), "accepts");
  EXPECT_EQ(outcome(protocol, "a a"), "impossible");
  EXPECT_EQ(outcome(protocol, "a c"), "violates: {} \"breaks\" {d}");
  EXPECT_EQ(outcome(protocol, "a"), "unfinished: {} waits");
  EXPECT_EQ(outcome(protocol, "b"), "violates");
}

TEST(Protocols, NoWordIsReserved) {
  const RuleSet rules = rulesOf(R"(
    entry entry, root;
    property property(when) {
      event event: when(when) when when != 0, all: times(when) times 2;
      automaton {
        start start;  accept accept, error;
        start-event->accept;  accept-all->unfinished;  unfinished-all->error;
      }
    }
    property grammar { event empty; grammar { grammar = empty empty; } }
    property machine { event reads;
      machine { start start; accept reads; start reads reads -> reads writes left left; }
    })");
  EXPECT_EQ(outcome(protocolOf(rules, "property"), "event all all"), "accepts");
  EXPECT_EQ(outcome(protocolOf(rules, "grammar"), "empty"), "unfinished");
  EXPECT_EQ(outcome(protocolOf(rules, "machine"), "reads"), "accepts");
  EXPECT_EQ(rules.entries.size(), 2U);
}

TEST(Text, MayComeFromAnyEditor) {
  const RuleSet rules = rulesOf(
      "\xEF\xBB\xBF// fenêtre\r\n/* caf\xE9 */ entry \\\r\n  démarre; // end");
  EXPECT_EQ(rules.entries[0].text, "démarre");
  EXPECT_EQ(rules.entries[0].position, (Position{"/src/a.c", 3, 3}));
}

TEST(Text, NoKindOfBlankIsPartOfAName) {
  for (const char *blank :
       {"\u00A0", "\u2003", "\u200B", "\u2028", "\u202F", "\u3000", "\uFEFF"}) {
    const RuleSet rules =
        rulesOf(std::string("entry") + blank + "à_µ開" + blank + ";");
    EXPECT_EQ(rules.entries[0].text, "à_µ開");
  }
}

TEST(Extensions, AppendUnderTheOriginalObjectName) {
  const Protocol protocol = rulesOf(R"(
    extend p(x) { event e: g(x) when x != 0; event f: h(x); takes t(x); }
    property p(c) { event e: f(c); event f; all e; })")
                                .protocols.back();
  ASSERT_EQ(protocol.events[0].patterns.size(), 2U);
  EXPECT_EQ(print(protocol.events[0].patterns[1].condition), "(!= c 0)");
  EXPECT_TRUE(protocol.events[1].boundByAnnotation);
  EXPECT_EQ(protocol.takers.size(), 1U);
}

TEST(Traits, HaveThreeFormsAndChooseABody) {
  const RuleSet rules = rulesOf(R"(
    trait loose(x): x = LOOSE_INIT | "cache::*";
    trait loose(y): copy(y, from) when from is loose;
    property p(c) { event a; all a; if loose { all a*; } })");
  const Trait &trait = rules.traits.back();
  ASSERT_EQ(trait.patterns.size(), 3U);
  EXPECT_EQ(trait.patterns[0].form, CallPattern::Form::Initialiser);
  EXPECT_EQ(trait.patterns[1].form, CallPattern::Form::Declaration);
  EXPECT_EQ(print(trait.patterns[2].condition), "isfrom");
  const Protocol &protocol = rules.protocols.back();
  EXPECT_EQ(protocol.variants[0].trait, TraitId(rules.traits.size() - 1));
  EXPECT_EQ(outcome(protocol, "a a"), "violates");
  EXPECT_EQ(outcome(protocol, *protocol.variants[0].acceptor, "a a"),
            "accepts");
}

TEST(Roles, EachHasAStatement) {
  const std::pair<std::string, Role> statements[] = {
      {"noreturn", Role::NoReturn},
      {"allocates", Role::Allocates},
      {"allocates zeroed", Role::AllocatesZeroed},
      {"frees", Role::Frees},
      {"starts thread", Role::StartsThread},
      {"ends thread", Role::EndsThread},
      {"waits", Role::Waits},
      {"sets jump", Role::SetsJump},
      {"jumps", Role::Jumps}};
  for (const auto &[words, role] : statements) {
    const RoleRule rule = rulesOf(words + " zeroed;").roles.back();
    EXPECT_EQ(rule.role, role) << words;
    EXPECT_EQ(rule.name.text, "zeroed");
  }
}

TEST(OptionRules, AreKeptInOrder) {
  EXPECT_THAT(rulesOf(R"(option no-error, method = paths; option budget=5;
                         option json="out/r.json";)")
                  .options,
              ElementsAre("no-error", "method=paths", "budget=5",
                          "json=/src/out/r.json"));
}

TEST(Variants, MayListOnlyWhatDiffers) {
  const Protocol protocol = protocolOf(rulesOf(R"(
      trait lax(x): loose;
      property p(x) {
        event a, b;
        automaton { start s; accept s; s -a-> t; t -b-> s; t -a-> error "again"; }
        if lax except { t -a-> t; s -b-> s; }
      })"),
                                       "p");
  Acceptor &lax = *protocol.variants.front().acceptor;
  EXPECT_EQ(outcome(protocol, "a a"), "violates: again");
  EXPECT_EQ(outcome(protocol, lax, "a a b b"), "accepts");
  EXPECT_EQ(outcome(protocol, lax, "a"), "unfinished");
  EXPECT_THAT(
      mistakeIn(
          "trait t(x): v; property p(x) { event a; all a; if t except {} }"),
      testing::HasSubstr("to be an 'automaton'"));
}

TEST(GivenAndOn, SayWhatIsWrong) {
  const auto withPattern = [](const std::string &pattern) {
    return mistakeIn("property p(x) { event a: " + pattern + "; all a; }");
  };
  using testing::HasSubstr;
  EXPECT_EQ(
      withPattern("f(x, n) given n > 0 when result | g(s) on s->x | h() on y"),
      "");
  EXPECT_EQ(withPattern("f(s) on 2 given s == errors"), "");
  EXPECT_THAT(withPattern("f(x) given result == 0"),
              HasSubstr("cannot test the result"));
  EXPECT_THAT(withPattern("f(x) on y"), HasSubstr("does not name it"));
  EXPECT_THAT(withPattern("f(_) on s->y"), HasSubstr("'s' is not an argument"));
  EXPECT_THAT(withPattern("f(n) on y given n"),
              HasSubstr("both 'on' and 'given'"));
  EXPECT_THAT(withPattern("f(x) when x is untyped"),
              HasSubstr("'is' can only"));
  EXPECT_THAT(mistakeIn("noreturn die(1);"), HasSubstr("'given'"));
  EXPECT_THAT(mistakeIn("noreturn die(1, n) given n;"),
              HasSubstr("must be '_'"));
}

} // namespace
} // namespace pathverify
