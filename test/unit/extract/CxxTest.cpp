// What C++ programs do, once lowered.
#include "extract/Interpreter.h"

#include <gtest/gtest.h>

namespace pathverify {
namespace {

/// `T` notes its number when it is made, and the negative when it is destroyed.
std::string runCxx(const std::string &declarations, const std::string &body,
                   const std::string &standard = "c++20",
                   const Lines &flags = {}) {
  const std::string tracer = R"(struct T {
    int n;
    T(int n = 9) : n(n) { note(n); }
    T(const T &other) : n(other.n + 100) { note(n); }
    ~T() { note(-n); }
  };
  )";
  return run({tracer + declarations + "\nint main() {" + body + "}", standard,
              "", flags});
}

TEST(LowerCxx, MembersAndBasesComeAndGoInOrder) {
  EXPECT_EQ(runCxx(R"(struct D : T {
                   T a{2}, b[2];
                   D(int) : T(1), b{3, 4} { note(5); }
                   D() : D(0) {}
                   ~D() { note(6); return; } };
                   struct I : T { using T::T; };)",
                   "{ D d; } I i(7);"),
            "1 2 3 4 5 6 -4 -3 -2 -1 7 -7");
}

TEST(LowerCxx, TemporariesEndWithTheirFullExpression) {
  EXPECT_EQ(runCxx("int f(T t, const T &u = T(2)) { return t.n; }", R"(
    note(f(T(1))); bool no = false;
    no ? T(3).n : T(4).n; if (no && T(5).n) note(0);
    const T &kept = T(6); T(7); note(8);)"),
            "1 2 1 -2 -1 4 -4 6 7 -7 8 -6");
}

TEST(LowerCxx, CopiesAreElided) {
  const std::string functions = "T named() { T t(1); T u(2); return t; }"
                                "T plain() { return T(3); }";
  for (const char *standard : {"c++11", "c++20"})
    EXPECT_EQ(runCxx(functions, "T a = named(), b = plain(), c = b;", standard),
              "1 2 -2 3 103 -103 -3 -1");
}

TEST(LowerCxx, ImplicitSpecialMembers) {
  EXPECT_EQ(
      runCxx(
          "struct H { T t[2]; int v = 4; int w = v + 1; };"
          "struct P { int a, b; };",
          "H h{{1, 2}}; H k = h; note(k.w); P p{6, 7}, q; q = p; note(q.b);"),
      "1 2 101 102 5 7 -102 -101 -2 -1");
}

TEST(LowerCxx, ReferencesAndBindings) {
  EXPECT_EQ(
      runCxx(
          "#include <utility>\nstruct P { int a, b; int get() { return b; } };",
          R"(
    int x = 1, y = 2; int &r = x < y ? x : y; r = 5; note(x);
    P p{3, 4}; auto &[a, b] = p; b = 6; note(p.b);
    auto [c, d] = std::pair(7, 8); note(d);
    int P::*field = &P::b; int (P::*method)() = &P::get;
    note(p.*field); note((p.*method)());
    int all[] = {1, 2}; for (int &v : all) note(v);)"),
      "5 6 8 6 6 1 2");
}

TEST(LowerCxx, Lambdas) {
  EXPECT_EQ(
      runCxx(
          "struct S { int v = 3; int f() { return [this] { return v; }(); } };",
          R"(
    int x = 1; auto byValue = [x] { return x; }; auto byName = [&](auto v) { x = v; };
    byName(2); note(byValue()); note(x); note(S().f());
    int (*plain)(int) = [](int v) { return v + 1; }; note(plain(3));
    auto owner = [t = T(5)] { return [&] { return t.n; }(); }; note(owner());)"),
      "1 2 3 4 5 5 -5");
}

TEST(LowerCxx, VirtualCallsFollowTheDynamicType) {
  EXPECT_EQ(
      runCxx(
          R"(
    struct A { A() { f(); } virtual void f() { note(1); } virtual ~A() { note(-1); } };
    struct B { virtual int g() = 0; };
    struct C : A, B { int v = 3; void f() override { note(2); }
                      int g() override { return v; } ~C() { note(-3); } };)",
          "C *c = new C; A *a = c; B *b = c; a->f(); a->A::f(); note(b->g());"
          "note(static_cast<C *>(b)->v); c = nullptr; b = c; note(!b); delete "
          "a;"),
      "1 2 1 3 3 1 -3 -1");
}

TEST(LowerCxx, AVirtualBaseIsMadeOnce) {
  EXPECT_EQ(runCxx("struct L : virtual T { L() : T(1) {} };"
                   "struct R : virtual T { R() : T(2) {} };"
                   "struct D : L, R { D() : T(3) {} };",
                   "D d;"),
            "3 -3");
}

TEST(LowerCxx, ArraysOnTheHeapAndStatics) {
  EXPECT_EQ(runCxx("#include <new>\nvoid once() { static int v = T(4).n; }", R"(
    int n = 3; T *all = new T[n]{1, 2}; delete[] all; once(); once();
    alignas(T) char room[sizeof(T)]; (new (room) T(5))->~T();)"),
            "1 2 9 -9 -2 -1 4 -4 5 -5");
}

TEST(LowerCxx, LongArraysOfPlainStructures) {
  EXPECT_EQ(
      runCxx("struct P { int a, b; };",
             "P raw[90000], zeroed[20000] = {{1}}; note(zeroed[19999].b);"),
      "0");
}

TEST(LowerCxx, WhatChangesBeforeMainHasNoKnownValue) {
  EXPECT_EQ(runCxx("int kept = 1, changed = 2; void set() { changed = 3; }"
                   "struct Early { Early() { set(); } } early;",
                   "note(kept); note(changed == 2);"),
            "1 0");
}

TEST(LowerCxx, ExceptionsUnwind) {
  EXPECT_EQ(runCxx(R"(
    struct Base {}; struct Error : Base {};
    int fail() { T t(2); throw Error(); }
    struct Half { T a, b; Half() try : a(1), b(fail()) {} catch (...) { note(3); } };
    struct Pair { T a, b; };)",
                   R"(
    try { try { Half h; } catch (int) { note(0); } } catch (const Base &) { note(4); }
    try { Pair p{5, fail()}; } catch (Error) { note(6); }
    T last(7); try { throw 1; } catch (...) { throw; })"),
            "1 2 -2 -1 3 4 5 2 -2 -5 6 7 -7 uncaught");
}

TEST(LowerCxx, NoexceptEndsTheProcess) {
  EXPECT_EQ(runCxx("void fail() { throw 1; } void f() noexcept { fail(); }",
                   "try { f(); } catch (...) { note(1); }"),
            "halts");
}

TEST(LowerCxx, TheStandardLibraryRunsThroughItsBodies) {
  EXPECT_EQ(runCxx(R"(
    #include <memory>
    #include <mutex>
    #include <optional>
    struct M { void lock() { note(1); } void unlock() { note(-1); } };)",
                   R"(
    M m; { std::unique_lock<M> a(m); auto b = std::move(a); note(2); }
    { auto p = std::make_unique<T>(3); auto q = std::move(p); note(!p); }
    std::optional<T> o; o.emplace(4); o.reset(); std::scoped_lock guard(m);)"),
            "1 2 -1 3 1 -3 4 -4 1 -1");
}

TEST(LowerCxx, ACoroutineRunsItsBody) {
  EXPECT_EQ(runCxx(R"(
    #include <coroutine>
    struct Task { struct promise_type {
      Task get_return_object(); void return_void(); void unhandled_exception();
      std::suspend_never initial_suspend(), final_suspend() noexcept; }; };
    Task f() { T kept(1); note(2); co_return; })",
                   "f();"),
            "1 2 -1");
}

} // namespace
} // namespace pathverify
