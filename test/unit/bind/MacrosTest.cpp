#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

Lines eventsIn(const std::string &code) {
  return bindC("noreturn DIE;" + withObject(R"(
      event lock: LOCK(c) | RAW(c) | LOG(_, _, c, ...) | c = MAKE() | lock(c);
      event try: TRY(c) when result == 0;)"),
               "struct m { int x; } g; int lock(struct m *), other(void);\n" +
                   code)
      .statements;
}

TEST(Macros, AreEventsAtTheirOutermostStatement) {
  EXPECT_THAT(
      eventsIn(R"(
      #define LOCK(m) do { lock(&(m)); } while (0)
      #define TRY(m) (lock(m) + 1)
      #define MAKE() ((void *)&g)
      #define GLOBAL (&g)
      void f(struct m *a) { LOCK(a[1]); if (TRY(GLOBAL)) a = MAKE(); })"),
      ElementsAre("LOCK(a[1]) at DoStmt: p.lock on a0",
                  "TRY(&g) at BinaryOperator: p.try on a0 if (result == 0)",
                  "MAKE() at CStyleCastExpr: p.lock returns"));
}

TEST(Macros, AreFoundInsideOtherMacros) {
  EXPECT_THAT(eventsIn(R"(
      #define LOCK(m) lock(m)
      #define TWICE(x) ((x) + x)
      #define WRAP(m) { other(); LOCK(m + 1); }
      void f(struct m *a) { TWICE(LOCK(a)); WRAP(a) })"),
              ElementsAre("LOCK(a) at CallExpr: p.lock on a0",
                          "LOCK(a) at CallExpr: p.lock on a0",
                          "LOCK(a + 1) at CallExpr: p.lock on a0"));
}

TEST(Macros, CountOnceWithTheMacrosThatDefineThem) {
  EXPECT_THAT(
      eventsIn(R"(
      #define RAW(m) lock(m)
      #define LOCK(m) RAW(m)
      #define TRY(m) (other(), RAW(m))
      void f(struct m *a) { LOCK(a); TRY(a); })"),
      ElementsAre("LOCK(a) at CallExpr: p.lock on a0", StartsWith("TRY(a)")));
}

TEST(Macros, InArgumentsAreEventsOfTheirOwn) {
  EXPECT_THAT(eventsIn(R"(
      #define MAKE() (&g)
      #define LOCK(m) lock(m)
      void f(void) { LOCK(MAKE()); })"),
              ElementsAre("LOCK(&g) at CallExpr: p.lock on a0",
                          "MAKE() at UnaryOperator: p.lock returns"));
}

TEST(Macros, TreatAnIntegerWhoseAddressTheyTakeAsAPointer) {
  EXPECT_THAT(
      bindC(withObject("event e: SPIN(c); ignore c == -1;"), R"(
      #define SPIN(word) (void)&(word)
      void f(unsigned word) { SPIN(word); })")
          .statements,
      ElementsAre("SPIN(word) at CStyleCastExpr: p.e on a0 unless (a0 == -1)"));
}

TEST(Macros, SplitVariadicArguments) {
  EXPECT_THAT(eventsIn(R"(
      void print(int, ...);
      #define LOG(level, ...) print(0, __VA_ARGS__)
      void f(struct m *a) { LOG(1, (2, 3), a); LOG(1, 2); })"),
              ElementsAre("LOG(, 2 , 3, a) at CallExpr: p.lock on a2"));
}

TEST(Macros, NeedNotBeOneStatement) {
  EXPECT_THAT(eventsIn(R"(
      #define LOCK(m) { other(); lock(m);
      #define RAW(m)
      #define DIE() other(); for (;;) {}
      void f(struct m *a) { LOCK(a) } RAW(a); DIE(); })"),
              ElementsAre("LOCK() at CallExpr: p borrows if 0",
                          "LOCK(a) at CallExpr: p.lock on a0",
                          "RAW() at NullStmt: p.lock on a0",
                          "DIE() at ForStmt: noreturn"));
}

TEST(Macros, ThatForwardToTheirNamesakeAreLeftToTheCall) {
  EXPECT_THAT(eventsIn("#define lock(m) lock(m)\nvoid f(void) { lock(&g); }"),
              IsEmpty());
}

TEST(Macros, AreFoundInEachInstanceOfATemplate) {
  EXPECT_THAT(bindCxx(withObject("event lock: LOCK(c);"), R"(
      #define LOCK(m) (m).lock()
      struct A { void lock(); }; struct B { void lock(); };
      template <class T> void f(T &t) { LOCK(t); }
      void g(A a, B b) { f(a); f(b); })")
                  .statements,
              ElementsAre("LOCK(t) at CXXMemberCallExpr: p.lock on a0",
                          "LOCK(t) at CXXMemberCallExpr: p.lock on a0"));
}

} // namespace
} // namespace pathverify
