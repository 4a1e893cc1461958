#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

std::string annotated(const std::string &code) {
  return "#include <pathverify.h>\n" + code;
}

TEST(InlineRules, KeepTheirLayoutAndPlace) {
  const Bound bound = bindC("", annotated(R"(#define boot other
PV_RULES (entry boot; // first
  entry task;);
#define SHARED PV_RULES(entry   shared;)
void f(void) { SHARED; })"));
  ASSERT_THAT(bound.inlineRules, SizeIs(2));
  EXPECT_EQ(bound.inlineRules[0].text, "entry boot; // first\n  entry task;");
  EXPECT_EQ(bound.inlineRules[0].start.line, 3U);
  EXPECT_EQ(bound.inlineRules[0].start.column, 11U);
  EXPECT_EQ(bound.inlineRules[1].text, "entry shared;");
  EXPECT_EQ(bound.inlineRules[1].start.line, 6U);
}

TEST(InlineRules, AreFoundOnceInAnyScope) {
  EXPECT_THAT(bindCxx("", annotated(R"(
      namespace n { PV_RULES(entry a;); }
      template <class> struct T { PV_RULES(entry b;); };
      T<int> one; T<char> two;)"))
                  .inlineRules,
              SizeIs(2));
}

TEST(InlineRules, SurviveStrictC99) {
  EXPECT_THAT(bindC("", annotated("#include <stdio.h>\nPV_RULES(entry a;);"),
                    {"-std=c99"})
                  .inlineRules,
              SizeIs(1));
}

TEST(Annotations, BindEveryPropertyThatLeavesTheEventOpen) {
  const Bound bound = bindC(R"(
      property p { event go; all .*; }
      property q { event stop, go; all .*; }
      property r { event go: other(); all .*; })",
                            annotated(R"(
      PV_EVENT(go) void *bare(void);
      PV_EVENT(r.go) void twice(void);
      PV_EVENT(stop) void twice(void);
      PV_ENTRY void task(void);
      void task(void) { PV_EMIT(q.stop); PV_RENDEZVOUS(meet); })"));
  EXPECT_THAT(bound["bare"], ElementsAre("p.go", "q.go"));
  EXPECT_THAT(bound["twice"], ElementsAre("q.stop", "r.go"));
  EXPECT_THAT(bound.entries, ElementsAre("task"));
  EXPECT_THAT(bound.statements,
              ElementsAre("PV_EMIT() at CStyleCastExpr: q.stop",
                          "meet() at CStyleCastExpr: "));
  EXPECT_THAT(bound.errors, IsEmpty());
  EXPECT_TRUE(bound.mayHaveEvents);
}

TEST(Annotations, NameTheObject) {
  const Bound bound =
      bindCxx(withObject("event e; ignore c == 0;"), annotated(R"(
      struct T {
        PV_EVENT_ON(e, this) virtual void self();
        PV_EVENT_ON(e, b) void second(int a, T &b);
        PV_EVENT_ON(e, result) static T *make();
        PV_EVENT_ON(e, *out) static void fill(T **out);
      };
      void T::second(int b, T &renamed) {}
      struct U : T { void self() override; };
      template <class X> PV_EVENT_ON(e, x) void generic(X *x);
      template <class X> void generic(X *renamed) {}
      void f(U u) { generic(&u); })"));
  EXPECT_THAT(bound["T::self"], ElementsAre("p.e on a0 unless (a0 == 0)"));
  EXPECT_THAT(bound["U::self"], bound["T::self"]);
  EXPECT_THAT(bound["generic"], bound["T::self"]);
  EXPECT_THAT(bound["T::second"], ElementsAre(StartsWith("p.e on a2")));
  EXPECT_THAT(bound["T::make"],
              ElementsAre("p.e returns unless (result == 0)"));
  EXPECT_THAT(bound["T::fill"],
              ElementsAre(StartsWith("p.e writes ptr to a0")));
  EXPECT_THAT(bound.errors, IsEmpty());
}

TEST(Annotations, LocateMistakesEvenIfNothingCallsThem) {
  const Bound bound =
      bindC(withObject("event e;"), annotated(R"(PV_EVENT(typo) void a(void);
PV_EVENT(q.e) void b(void);
PV_EVENT(p.typo) void c(void);
PV_EVENT(e) void d(void);
  PV_EVENT_ON(e, y) void e(int x);
PV_EVENT_ON(e, result) void f(void);
PV_ENTRY int variable;
void g(void) { PV_EMIT(typo); })"));
  EXPECT_THAT(
      bound.errors,
      ElementsAre(
          "2:1: no property declares the event 'typo' without a pattern",
          "3:1: there is no property 'q'", "4:1: 'p' has no event 'typo'",
          StartsWith("5:1: 'p.e' happens to an object"),
          "6:3: 'e' has no parameter 'y'", StartsWith("7:1: 'result' of 'f'"),
          "8:1: this annotation belongs on a function",
          StartsWith("9:16: no property")));
}

} // namespace
} // namespace pathverify
