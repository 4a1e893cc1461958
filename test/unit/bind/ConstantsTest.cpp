#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

/// The condition of `f(K)`, where `f` takes a `long`.
Lines withConstant(const std::string &definitions) {
  return bindCxx(withEvents("event e: f(K);"),
                 definitions + "\nvoid f(long);")["f"];
}

auto is(const std::string &value) {
  return ElementsAre("p.e if (a0 == " + value + ")");
}

TEST(Constants, ComeFromDeclarations) {
  EXPECT_THAT(withConstant("enum { J = 4, K };"), is("5"));
  EXPECT_THAT(withConstant("namespace { constexpr int K = -2; }"), is("-2"));
  EXPECT_THAT(
      withConstant("namespace n { enum class E { A, B }; }\n#define K n::E::B"),
      is("1"));
  EXPECT_THAT(withConstant("enum { K = 3 };\n#define K K"), is("3"));
  EXPECT_THAT(bindC(withEvents("event e: f(K);"),
                    "struct s { enum { K = 2 } kind; }; void f(int);")["f"],
              is("2"));
}

TEST(Constants, ComeFromMacros) {
  EXPECT_THAT(withConstant("#define K (1 + 2 * 3 - 010 / 4 | 0x10)"), is("21"));
  EXPECT_THAT(
      withConstant(
          "#define BIT(n) (1l << (n))\n#define K (BIT(40) | BIT(BIT(0)))"),
      is("1099511627778"));
  EXPECT_THAT(withConstant("#define U(n) n##u\n#define K (~U(0))"),
              is("4294967295"));
  EXPECT_THAT(withConstant("typedef unsigned char byte;\n#define K ((byte)-1)"),
              is("255"));
  EXPECT_THAT(
      withConstant("#define K ((unsigned short)65537 > 1 ? 'a' : -'b')"),
      is("-98"));
  EXPECT_THAT(withConstant("#define K ((void *)0)"),
              ElementsAre("p.e if (ptr(a0) == 0)"));
  EXPECT_THAT(withConstant("#define K 6\n#undef K"), is("6"));
}

TEST(Constants, HoldTheSizesOfTypes) {
  EXPECT_THAT(withConstant("#define K (int)(sizeof(short) << 1)"), is("4"));
  EXPECT_THAT(
      withConstant("struct s { int a[3]; };\n#define K (int)sizeof(struct s)"),
      is("12"));
  EXPECT_THAT(withConstant("struct s;\n#define K sizeof(struct s)"), IsEmpty());
}

TEST(Constants, RefuseWhatIsNoInteger) {
  for (const char *body :
       {"1.5", "\"text\"", "(1 / 0)", "(1 << 99)", "(1", "", "g()"})
    EXPECT_THAT(withConstant(std::string("#define K ") + body), IsEmpty())
        << body;
}

TEST(Constants, RefuseHugeExpansions) {
  std::string macros = "#define M0 1\n";
  for (int i = 1; i <= 40; ++i)
    macros += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) +
              " + M" + std::to_string(i - 1) + "\n";
  EXPECT_THAT(withConstant(macros + "#define K M40"), IsEmpty());
}

TEST(Constants, AreMistakesOnlyOnceACallMatches) {
  const std::string rules =
      withEvents("event e: f(MISSING) | g(n) when n == ABSENT;");
  EXPECT_THAT(bindC(rules, "void f(int), g(int);").errors, IsEmpty());
  EXPECT_THAT(
      bindC(rules, "void f(int), g(int); void h(void) { f(1); f(2); g(3); }")
          .errors,
      ElementsAre(StartsWith("2:12: 'MISSING'"), StartsWith("2:38: 'ABSENT'")));
}

TEST(Constants, DoNotHideNamedArguments) {
  EXPECT_THAT(bindC(withEvents("event e: f(n) times n;"),
                    "enum { n }; void f(int);")["f"],
              ElementsAre("p.e times a0"));
}

TEST(Constants, ThatAPackLacksAreNoMistake) {
  EXPECT_THAT(
      bindC("", "int fcntl(int, int, ...); void f(void) { fcntl(0, 1); }")
          .errors,
      IsEmpty());
}

} // namespace
} // namespace pathverify
