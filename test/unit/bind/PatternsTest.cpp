#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

TEST(Patterns, FindTheObjectInEachPlace) {
  const Bound bound = bindC(withObject(R"(
      event open: c = make(...) when result != 0 | fill(_, *c) | two(c[0]) | two(c[1]);
      event use: use(_, c, ...);)"),
                            R"(
      void *make(int, int);
      int fill(int, char **), two(int ends[2]), use(int, void *, int);)");
  EXPECT_THAT(bound["make"],
              ElementsAre("p.open returns if ((result == 0) == 0)"));
  EXPECT_THAT(bound["fill"], ElementsAre("p.open writes ptr to a1"));
  EXPECT_THAT(bound["two"], ElementsAre("p.open writes i32 to a0",
                                        "p.open writes i32 to (a0 + 4)"));
  EXPECT_THAT(bound["use"], ElementsAre("p.use on a1"));
}

TEST(Patterns, NeedAFittingSignature) {
  const Bound bound = bindC(withObject(R"(
      event e: few(c) | many(c, _) | c = nothing() | flat(*c);)"),
                            R"(
      void few(int, int), many(int), nothing(void), flat(int);)");
  EXPECT_THAT(bound.functions, IsEmpty());
}

TEST(Patterns, AllowForValuesThatAreNotFollowed) {
  const Bound bound =
      bindC(withObject("event e: whole(c) | real(c) when result;"),
            "struct s { int x; }; void whole(struct s); float real(int);");
  EXPECT_THAT(bound["whole"], ElementsAre("p hides"));
  EXPECT_THAT(bound["real"], ElementsAre("p.e on a0 if ((? == 0) == 0)"));
}

TEST(Patterns, ReachVariadicArguments) {
  const Bound bound = bindC(withObject("event e: control(_, 3, c) | old(c);"),
                            "int control(int, ...); int old();");
  EXPECT_THAT(bound["control"], ElementsAre("p.e on a2 if (a1 == 3)"));
  EXPECT_THAT(bound["old"], ElementsAre("p.e on a0"));
}

TEST(Patterns, CompareWithTheUsualConversions) {
  const Bound bound = bindC(withEvents(R"(
      event e: mixed(a, b) when a < b | narrow(a) when a >= 300 | flag(1)
             | bits(f) when !(f & 8) | wide(a) when a == -1;)"),
                            R"(
      void mixed(int, unsigned), narrow(char), flag(_Bool), bits(short), wide(unsigned);)");
  EXPECT_THAT(bound["mixed"], ElementsAre("p.e if (u32(a0) < a1)"));
  EXPECT_THAT(bound["narrow"], ElementsAre("p.e if ((i32(a0) < 300) == 0)"));
  EXPECT_THAT(bound["flag"], ElementsAre("p.e if (a0 == 1)"));
  EXPECT_THAT(bound["bits"], ElementsAre("p.e if ((i32(a0) & 8) == 0)"));
  EXPECT_THAT(bound["wide"], ElementsAre("p.e if (a0 == 4294967295)"));
}

TEST(Patterns, KeepAssumingTimesAndIgnoreApart) {
  const Bound bound =
      bindC(withObject(R"(
      event e: take(c, 1) assuming result == 0 | pop(c, n) times n | c = make() | fill(*c) when c != 7;
      ignore c < 0;)"),
            "int take(int, int), pop(int, int), make(void), fill(int *);");
  EXPECT_THAT(
      bound["take"],
      ElementsAre(
          "p.e on a0 if (a1 == 1) assuming (result == 0) unless (a0 < 0)"));
  EXPECT_THAT(bound["pop"], ElementsAre("p.e on a0 unless (a0 < 0) times a1"));
  EXPECT_THAT(bound["make"], ElementsAre("p.e returns unless (result < 0)"));
  EXPECT_THAT(
      bound["fill"],
      ElementsAre(
          "p.e writes i32 to a0 unless ((result < 0) | (result == 7))"));
}

TEST(Patterns, GiveEachEventOnceInTheOrderOfDeclaration) {
  const Bound bound = bindC(withObject(R"(
      event first: "wa*"(c, _) | wait(c, _) | wait(_, c);
      event second: wait(c, 1) | wait(c, 2);)"),
                            "void wait(int, int);");
  EXPECT_THAT(bound["wait"],
              ElementsAre("p.first on a0", "p.first on a1",
                          "p.second on a0 if ((a1 == 1) | (a1 == 2))"));
}

TEST(Patterns, NumberHiddenArgumentsFirst) {
  const Bound bound = bindCxx(withObject(R"(
      event e: c.T::T(...) | c.T::~T() | c.T::copy(_) | c = T::make(_) | T::put(c) | c.T::shared()
             | c.T::own(n) times n;)"),
                              R"(
      struct T {
        T(int); ~T();
        T copy(int); T make(int); T put(T &);
        static void shared();
        void own(this T &, const int &);
      };)");
  EXPECT_THAT(bound["T::T"], Contains("p.e on a0"));
  EXPECT_THAT(bound["T::~T"], ElementsAre("p.e on a0"));
  EXPECT_THAT(bound["T::copy"], ElementsAre("p.e on a1"));
  EXPECT_THAT(bound["T::make"], ElementsAre("p.e on a0"));
  EXPECT_THAT(bound["T::put"], ElementsAre("p.e on a2"));
  EXPECT_THAT(bound["T::shared"], IsEmpty());
  EXPECT_THAT(bound["T::own"], ElementsAre("p.e on a0 times *a1"));
}

TEST(Patterns, BindFunctionPointerFields) {
  const Bound bound = bindC(
      withObject("event e: ops::start(c) | table::stop(c) | bare::go(c);"), R"(
      struct ops { void (*start)(int), (*stop)(int); };
      typedef struct table_s { void (*stop)(int); } table;
      typedef struct { void (*go)(int); } bare;)");
  EXPECT_THAT(bound.functions, ElementsAre(Key("bare::go"), Key("ops::start"),
                                           Key("table_s::stop")));
}

TEST(Patterns, BindBorrowersAndTakers) {
  const Bound bound =
      bindC(withObject("event e: use(c); borrows look(c); takes keep(_, c);"),
            "void look(int), keep(int, int);");
  EXPECT_THAT(bound["look"], ElementsAre("p borrows on a0"));
  EXPECT_THAT(bound["keep"], ElementsAre("p takes on a1"));
}

TEST(Patterns, GiveRolesAndEntries) {
  const Bound bound = bindC(
      "noreturn fatal; entry boot, \"task_*\";",
      "static void fatal(void); void boot(void), task_a(void), other(void);");
  EXPECT_THAT(bound.roles, ElementsAre(Pair("fatal", Role::NoReturn)));
  EXPECT_THAT(bound.entries, ElementsAre("boot", "task_a"));
}

TEST(Patterns, TellWhetherAFileMayHaveEvents) {
  const std::string rules =
      withEvents("event e: go() | T::go() | ops::go() | GO();");
  const auto may = [&](const std::string &code) {
    return bindCxx(rules, code).mayHaveEvents;
  };
  EXPECT_FALSE(
      may("#include <stdio.h>\nvoid go(), other(); void f() { other(); }"));
  EXPECT_FALSE(may("#define GO()\nstruct ops { void (*go)(); };"));
  EXPECT_TRUE(may("void f() { void go(); go(); }"));
  EXPECT_TRUE(may("void go(); auto *pointer = go;"));
  EXPECT_TRUE(may(
      "template <class> struct T { void go(); }; void f() { T<int>().go(); }"));
  EXPECT_TRUE(may("struct ops { void (*go)(); }; void f(ops o) { o.go(); }"));
  EXPECT_TRUE(may("#define GO()\nvoid f() { GO(); }"));
  EXPECT_TRUE(bindC(rules, "void go(void *); void f(void) { int x "
                           "__attribute__((cleanup(go))); }")
                  .mayHaveEvents);
}

} // namespace
} // namespace pathverify
