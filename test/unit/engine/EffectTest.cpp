// An effect stands for a word of events. Each law is checked on all short
// words.
#include "support/Analysed.h"
#include "transfer/Objects.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using Word = std::vector<EventId>;
using EffectList = std::vector<Effect>;

class Effects : public testing::TestWithParam<const char *>, public Analysed {
protected:
  Effects()
      : Analysed(std::string("property p { event a, b, c, d; ") + GetParam() +
                 " }"),
        pass(analysis, {define("f"), analysis.propertyId}) {
    leave();
    pass.report = [this](Transfer &, const Finding &finding) {
      refusing.push_back(finding.effect.from);
    };
  }

  static std::vector<Word> wordsUpTo(size_t length) {
    std::vector<Word> words{{}};
    for (size_t next = 0; words[next].size() < length; ++next)
      for (size_t event = 0; event < 4; ++event) {
        Word longer = words[next];
        longer.emplace_back(event);
        words.push_back(std::move(longer));
      }
    return words;
  }

  EffectList mapEach(const EffectList &before, CaseAction action) {
    Transfer at(pass, pass.root, Body::entry(), {}, 0);
    Object object{wholeRun(pass.terms)};
    Stepper stepper(at, object);
    Cases cases;
    for (const Effect &effect : before)
      action(stepper, {effect}, cases);
    EffectList after;
    for (const Case &each : cases)
      if (!llvm::is_contained(after, each.effect))
        after.push_back(each.effect);
    return after;
  }

  EffectList repeat(const EffectList &before, EventId event, int64_t times) {
    return mapEach(before, [&](Stepper &stepper, Case each, Cases &out) {
      stepper.step(std::move(each), event,
                   pass.terms.constant(times, Symbols::CountType), out);
    });
  }
  EffectList follow(const Word &word, EffectList effects) {
    for (const EventId event : word)
      effects = repeat(effects, event, 1);
    return effects;
  }
  /// From each state.
  EffectList follow(const Word &word) {
    EffectList starts;
    for (const uint32_t state : analysis.automaton(0).entries)
      starts.push_back({.from = state, .to = state});
    return follow(word, std::move(starts));
  }
  EffectList compose(const EffectList &first, const EffectList &second) {
    return mapEach(first, [&](Stepper &stepper, const Case &each, Cases &out) {
      for (const Effect &callee : second)
        stepper.compose(each, callee, out);
    });
  }

  pathverify::Run pass;
  /// The states on entry for which something was reported.
  std::vector<uint32_t> refusing;
};

TEST_P(Effects, TheUntouchedEffectIsTheIdentity) {
  for (const Word &word : wordsUpTo(3)) {
    const EffectList effects = follow(word);
    EXPECT_EQ(compose({Effect()}, effects), effects);
    EXPECT_EQ(compose(effects, {Effect()}), effects);
  }
}

TEST_P(Effects, TheUntouchedEffectStandsForEachState) {
  for (const Word &word : wordsUpTo(3)) {
    refusing.clear();
    const EffectList together = follow(word, {Effect()});
    const std::vector<uint32_t> refused = refusing;
    const EffectList apart = follow(word);
    for (const Effect &effect : apart)
      EXPECT_THAT(together,
                  testing::Contains(testing::AnyOf(effect, Effect())));
    for (const uint32_t state : llvm::drop_begin(refusing, refused.size()))
      EXPECT_THAT(refused, testing::Contains(state));
  }
}

TEST_P(Effects, ComposingIsFollowingOneWordAfterTheOther) {
  unsigned possible = 0;
  for (const Word &first : wordsUpTo(3))
    for (const Word &second : wordsUpTo(3)) {
      const EffectList stepped = follow(second, follow(first));
      ASSERT_THAT(compose(follow(first), follow(second)),
                  testing::UnorderedElementsAreArray(stepped));
      possible += stepped.empty() ? 0 : 1;
    }
  EXPECT_GT(possible, 100U);
}

TEST_P(Effects, CompositionIsAssociative) {
  std::vector<EffectList> all;
  for (const Word &word : wordsUpTo(2))
    all.push_back(follow(word));
  for (const EffectList &a : all)
    for (const EffectList &b : all)
      for (const EffectList &c : all)
        ASSERT_THAT(
            compose(compose(a, b), c),
            testing::UnorderedElementsAreArray(compose(a, compose(b, c))));
}

TEST_P(Effects, ARepeatedEventIsSoManySingleOnes) {
  for (const Word &word : wordsUpTo(3))
    for (size_t event = 0; event < 4; ++event)
      ASSERT_THAT(repeat(follow(word), EventId(event), 3),
                  testing::UnorderedElementsAreArray(
                      follow(Word(3, EventId(event)), follow(word))));
}

TEST_P(Effects, AWordThatIsAcceptedAsAWholeIsNeutral) {
  EXPECT_THAT(
      follow({EventId(0), EventId(1)}),
      testing::ElementsAre(testing::Property(&Effect::isNeutral, true)));
}

INSTANTIATE_TEST_SUITE_P(
    FiniteAndNested, Effects,
    testing::Values("automaton { start s; accept s; s -a-> t; t -b-> s; "
                    "s -c-> s; t -c-> t; t -d-> t; }",
                    "balanced a/b, c/d;"));

} // namespace
} // namespace pathverify
