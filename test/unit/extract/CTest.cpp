// What C programs do, once lowered.
#include "extract/Interpreter.h"

#include <gtest/gtest.h>

namespace pathverify {
namespace {

std::string runC(const std::string &declarations, const std::string &body) {
  return run({declarations + "\nint main(void) {" + body + "}", "gnu11"});
}

TEST(LowerC, ArithmeticWrapsAndConverts) {
  EXPECT_EQ(runC("", R"(
    unsigned char c = 250; c += 10; note(c);
    signed char s = 127; s++; note(s);
    unsigned u = 0; note(u - 1 > 5); int n = -7; note(n / 2); note(n % 4);
    note(n >> 1); note(~n); note(-n); note(!n); note(n <= -7); note(n != -7);
    _Bool b = 256; note(b); b--; note(b); b--; note(b);)"),
            "4 -128 1 -3 -3 -4 6 7 0 1 0 1 0 1");
}

TEST(LowerC, OperandsKeepTheValueTheyHad) {
  EXPECT_EQ(runC("int g = 1; int bump(void) { return ++g; }"
                 "void two(int a, int b) { note(a); note(b); }",
                 "two(g, bump()); int i = 5; note(i++); note(i); note(i = 9);"
                 "int a[2] = {1, 0}; note(a[a[1]] = 3);"),
            "1 2 5 6 9 3");
}

TEST(LowerC, ShortCircuitsAndConditionals) {
  EXPECT_EQ(runC("int f(int v) { note(v); return v; }", R"(
    if (f(0) && f(1)) note(9);
    if (!(f(2) || f(3))) note(9);
    note(f(4) && f(0)); note(f(0) ? f(5) : f(6)); note(f(7) ?: 8);
    if (__builtin_expect(!!f(0), 0)) note(9);)"),
            "0 2 4 0 0 0 6 6 7 7 0");
}

TEST(LowerC, Loops) {
  EXPECT_EQ(runC("", R"(
    for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i == 3) break; note(i); }
    int n = 2; while (n--) note(n);
    do { note(5); continue; } while (0);)"),
            "0 2 1 0 5");
}

TEST(LowerC, SwitchFallsThroughAndTakesRanges) {
  EXPECT_EQ(runC(R"(void f(int v) { switch (v) {
                 case 1: note(1); case 2: note(2); break;
                 default: note(0); case 5 ... 7: note(5); } })",
                 "f(1); f(2); f(6); f(8); f(4);"),
            "1 2 2 5 0 5 0 5");
}

TEST(LowerC, JumpsRunCleanups) {
  EXPECT_EQ(runC("void done(int *p) { note(*p); }\n"
                 "#define GUARD(n) int g##n __attribute__((cleanup(done))) = n",
                 R"(
    GUARD(1); int again = 1;
    back: { GUARD(2); if (again--) goto back; { GUARD(3); goto out; } }
    out: for (;;) { GUARD(4); break; }
    note(({ GUARD(5); 6; }));)"),
            "2 3 2 4 5 6 1");
}

TEST(LowerC, ComputedGoto) {
  EXPECT_EQ(runC("", "void *table[] = {&&a, &&b}; int i = 1; goto *table[i];"
                     "a: note(0); b: note(1);"),
            "1");
}

TEST(LowerC, StructuresAreValues) {
  EXPECT_EQ(runC(R"(
    struct P { int x, y[2]; }; struct Big { struct P p; long rest[40]; };
    struct P make(int v) { return (struct P){v, {[1] = v + 1}}; }
    void change(struct P p) { p.x = 0; })",
                 R"(
    struct P a = make(1), b; b = a; change(b); note(b.x); note(b.y[0]);
    note(make(3).y[1]); a = (struct P){a.y[1], {a.x}}; note(a.x); note(a.y[0]);
    struct Big c = {.p = a, .p.x = 8, .rest[30] = 6}, d = c;
    note(d.p.x); note(d.p.y[0]); note(d.rest[30]); note(d.rest[39]);)"),
            "1 0 4 2 1 8 1 6 0");
}

TEST(LowerC, BitFieldsAndUnions) {
  EXPECT_EQ(
      runC("struct B { unsigned a : 1, b : 13; int c : 5; } g = {1, 300, -2};"
           "union U { int i; unsigned char c; };",
           R"(
    struct B v = {.b = 5000}; v.a = 3; v.c = -3; v.b++;
    note(v.a); note(v.b); note(v.c); note(v.c = 17); note(g.b); note(g.c);
    union U u; u.i = 258; note(u.c);)"),
      "1 5001 -3 -15 300 -2 2");
}

TEST(LowerC, PointersAndStatics) {
  EXPECT_EQ(runC(R"(
    int twice(int v) { return 2 * v; }
    int count(void) { static int n = 3; return n++; }
    const struct { const char *name; int (*f)(int); } table[] = {{"ab", twice}};
    int zero;)",
                 R"(
    int a[3] = {4, 5, 6}, *p = a + 2; note(*--p); note(p - a); note(1[p]);
    note(table[0].f(4)); note(table[0].name[1]); count(); note(count());
    char text[4] = "a"; note(text[0]); note(text[3]); note(zero);)"),
            "5 1 6 8 98 4 97 0 0");
}

TEST(LowerC, MemoryFunctions) {
  EXPECT_EQ(runC("#include <string.h>\nstruct S { int a; char *p; };", R"(
    struct S s, t; memset(&s, 0, sizeof s); note(s.a); s.a = 3;
    memcpy(&t, &s, sizeof s); note(t.a); int i; memcpy(&i, &t, 4); note(i);)"),
            "0 3 3");
}

TEST(LowerC, AtomicWritesAreStores) {
  EXPECT_EQ(runC("", R"(
    int a = 0, v = 6; __atomic_store_n(&a, 5, __ATOMIC_SEQ_CST); note(a);
    __atomic_store(&a, &v, __ATOMIC_SEQ_CST); note(a);
    __sync_lock_release(&a); note(a);)"),
            "5 6 0");
}

TEST(LowerC, LongJumpGoesOnAtItsSetJump) {
  EXPECT_EQ(
      runC("#include <setjmp.h>\njmp_buf b; void f(void) { longjmp(b, 1); }",
           "if (setjmp(b)) { note(2); return 0; } note(1); f(); note(9);"),
      "1 2");
}

TEST(LowerC, NoReturnEndsTheRun) {
  EXPECT_EQ(runC("_Noreturn void die(void);", "note(1); die(); note(2);"),
            "1 halts");
  EXPECT_EQ(runC("", "__builtin_trap(); note(2);"), "halts");
}

TEST(LowerC, DeepNestingIsRefused) {
  std::string sum = "int v = 1; note(v";
  for (int term = 0; term < 1000; ++term)
    sum += "+v";
  EXPECT_EQ(runC("", sum + ");"), "unmodelled");
}

} // namespace
} // namespace pathverify
