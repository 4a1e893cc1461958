#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

constexpr const char *Rules = R"(
    trait nested(m): set_kind(m, NESTED) | init(m, a) when a is nested | m = make(1)
                   | m = NESTED_INIT | "special_*";)";

Lines nestedIn(const std::string &code) {
  return bindC(Rules, R"(
      enum { PLAIN, NESTED };
      typedef struct { int kind; } lock;
      #define NESTED_INIT { NESTED }
      void set_kind(int *, int), init(lock *, int *);
      lock *make(int);
      )" + code)
      .withTraits;
}

TEST(Traits, PassFromAttributesToLocksInAnyOrder) {
  EXPECT_THAT(nestedIn(R"(
      struct s { lock a, b, many[2]; };
      int kind, plain;
      void f(struct s *s) { init(&s->a, &kind); init(&s->b, &plain); init(s->many + 1, &kind); }
      void g(void) { set_kind(&kind, NESTED); set_kind(&plain, PLAIN); })"),
              ElementsAre("s::a", "s::many", "kind"));
}

TEST(Traits, PassFromParametersToArguments) {
  EXPECT_THAT(nestedIn(R"(
      lock a, b;
      void wrap(lock *m) { int kind; set_kind(&kind, NESTED); init(m, &kind); }
      void f(void) { wrap(&a); init(&b, 0); })"),
              AllOf(Contains("a"), Not(Contains("b"))));
}

TEST(Traits, ComeFromInitialisers) {
  EXPECT_THAT(nestedIn(R"(
      lock a = NESTED_INIT, b = { PLAIN }, c, *d, *e;
      struct s { lock x, y; } whole = { .y = NESTED_INIT };
      void f(void) { c = (lock)NESTED_INIT; d = make(1); e = make(0); })"),
              ElementsAre("a", "c", "d", "s::y"));
}

TEST(Traits, ComeFromNames) {
  EXPECT_THAT(nestedIn("lock special_lock, other;"),
              ElementsAre("special_lock"));
}

TEST(Traits, MakePosixMutexesRecursive) {
  EXPECT_THAT(bindCxx("", R"(
      #include <pthread.h>
      pthread_mutex_t a = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, b = PTHREAD_MUTEX_INITIALIZER;
      struct S {
        pthread_mutex_t c = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, d;
        pthread_mutexattr_t kind;
        S() { pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE); pthread_mutex_init(&d, &kind); }
      };)")
                  .withTraits,
              ElementsAre("a", "S::c", "S::d", "S::kind"));
}

} // namespace
} // namespace pathverify
