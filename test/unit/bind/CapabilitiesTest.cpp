#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

Bound withCapabilities(const std::string &code) {
  return bindCxx("disable mutex;" + withObject(R"(
      event lock: [[acquire_capability]](c) | [[try_acquire_capability]](c);
      event share: [[acquire_shared_capability]](c);
      event unlock: [[release_capability]](c);)"),
                 "#define A(...) __attribute__((__VA_ARGS__))\n"
                 "struct A(capability(\"mutex\")) Plain { int word; };\n" +
                     code);
}

TEST(Capabilities, BindTheMethodsOfTheLock) {
  const Bound bound = withCapabilities(R"(
      struct A(lockable) M {
        void lock() A(exclusive_lock_function()) {}
        void share() A(acquire_shared_capability());
        void unlock() A(unlock_function()) {}
        bool attempt() A(exclusive_trylock_function(true));
        int status() A(try_acquire_capability(0));
      };
      void f(M m) { m.lock(); })");
  EXPECT_THAT(bound["M::lock"], ElementsAre("p.lock on a0"));
  EXPECT_THAT(bound["M::share"], ElementsAre("p.share on a0"));
  EXPECT_THAT(bound["M::unlock"], ElementsAre("p.unlock on a0"));
  EXPECT_THAT(bound["M::attempt"], ElementsAre("p.lock on a0 if result"));
  EXPECT_THAT(bound["M::status"], ElementsAre("p.lock on a0 if (result == 0)"));
  EXPECT_TRUE(bound.mayHaveEvents);
}

TEST(Capabilities, FollowPathsFromThisAndParameters) {
  const Bound bound = withCapabilities(R"(
      struct Base { int pad; Plain inner; Plain *far; };
      struct Pad { long x; };
      struct S : Pad, Base {
        void own() A(acquire_capability(inner));
        void indirect() A(acquire_capability(far));
      };
      void both(Plain *a, Base &b) A(acquire_capability(*a, b.inner));)");
  EXPECT_THAT(bound["S::own"], ElementsAre("p.lock on (a0 + 12)"));
  EXPECT_THAT(bound["S::indirect"], ElementsAre("p.lock on *(a0 + 16)"));
  EXPECT_THAT(bound["both"], ElementsAre("p.lock on a0", "p.lock on (a1 + 4)"));
}

TEST(Capabilities, LeaveVisibleBodiesAlone) {
  EXPECT_THAT(withCapabilities(R"(
      struct A(scoped_lockable) Guard {
        Guard(Plain *m) A(acquire_capability(m)) {}
        ~Guard() A(release_capability()) {}
      };
      void wrapper(Plain *m) A(acquire_capability(m)) {})")
                  .functions,
              IsEmpty());
}

} // namespace
} // namespace pathverify
