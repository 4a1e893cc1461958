#include "bind/Bound.h"

using namespace testing;

namespace pathverify {
namespace {

TEST(Names, LeaveOutInlineNamespacesAndTemplateArguments) {
  const Bound bound = bindCxx(
      withObject("event e: c.db::Box::shut() | hidden(c) | shut(c);"), R"(
      namespace db { inline namespace v2 {
      template <class T> struct Box { void shut(); };
      void shut(int);
      } }
      namespace { void hidden(int), hidden(char *), hidden(int, int); }
      struct Door { void shut(int); };
      db::Box<int> box;)");
  EXPECT_THAT(bound.functions,
              ElementsAre(Key("db::Box::shut"), Pair("hidden", SizeIs(2))));
}

TEST(Names, FollowOverridersToTheBaseObject) {
  const Bound bound = bindCxx(withObject("event e: c.Base::run();"), R"(
      struct Other { virtual void pad(); long x; };
      struct Base { virtual void run(); };
      struct Middle : Other, Base { void run() override; };
      struct Leaf : Middle { void run() override; void run(int); };)");
  EXPECT_THAT(bound["Base::run"], ElementsAre("p.e on a0"));
  EXPECT_THAT(bound["Leaf::run"], ElementsAre("p.e on (a0 + 16)"));
}

TEST(Names, IncludeRenamedForms) {
  const Bound bound = bindC(withObject("event e: get(c);"), R"(
# 1 "system.h" 3
      int get64(int), __isoc99_get(int), get_unlocked(int), other(int) __asm__("get");
# 1 "input.c")");
  EXPECT_THAT(bound.functions,
              ElementsAre(Key("__isoc99_get"), Key("get64"), Key("other")));
  EXPECT_THAT(
      bindC(withObject("event e: get(c);"), "int get64(int);").functions,
      IsEmpty());
}

TEST(Names, FollowMacrosThatOnlyRename) {
  const Bound bound =
      bindC(withObject("event e: get(c);"),
            "#define get get_v1\n#define get_v1 get_v2\nint get(int);");
  EXPECT_THAT(bound["get_v2"], ElementsAre("p.e on a0"));
}

TEST(Names, SkipTheArgumentsThatFortifyingInserts) {
  const Bound bound =
      bindC(withObject("event e: line(_, _, c) | say(c, _, 1);"), R"(
      char *line(char *, int, void *), *__line_chk(char *, unsigned long, int, void *);
      int say(void *, const char *, ...), __say_chk(void *, int, const char *, ...);)");
  EXPECT_THAT(bound["__line_chk"], ElementsAre("p.e on a3"));
  EXPECT_THAT(bound["__say_chk"], ElementsAre("p.e on a0 if (a3 == 1)"));
}

TEST(Names, CoverTheFortifiedCLibrary) {
  const Bound bound = bindC("", R"(
      #include <stdio.h>
      void f(FILE *file) { fprintf(file, "%d", 1); __builtin_fprintf(file, ""); })",
                            {"-O2", "-D_FORTIFY_SOURCE=2", "-D_GNU_SOURCE"});
  EXPECT_THAT(bound["__fprintf_chk"], Contains(StartsWith("stdio.use on a0")));
  EXPECT_THAT(bound["__builtin_fprintf"],
              Contains(StartsWith("stdio.use on a0")));
  EXPECT_THAT(bound["__fread_chk"], Contains(StartsWith("stdio.use on a4")));
  EXPECT_THAT(bound["fopen64"], Contains(StartsWith("stdio.open returns")));
  EXPECT_THAT(bound.statements, IsEmpty());
}

TEST(Names, OfPacksEndNoPathByCoincidence) {
  const Bound bound = bindC("", R"(
      void err(const char *), abort(void);
      #define errx(text) err(text)
      void f(void) { errx("a"); })");
  EXPECT_THAT(bound.roles, ElementsAre(Key("abort")));
  EXPECT_THAT(bound.statements, IsEmpty());
}

TEST(Names, OfPacksSpareUnrelatedFunctions) {
  EXPECT_THAT(bindC("", R"(
      struct door;
      static void open(struct door *);
      int close(struct door *);
      static int dup(int);)")
                  .functions,
              IsEmpty());
  EXPECT_THAT(
      bindCxx("", "int close(int); struct File { int close(int); };").functions,
      IsEmpty());
  EXPECT_THAT(bindC("", "int close(int);")["close"],
              Contains(StartsWith("fd.close on a0")));
}

} // namespace
} // namespace pathverify
