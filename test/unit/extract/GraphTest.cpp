// What the graph says beyond the values of one run.
#include "extract/Parse.h"

#include "model/Print.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A line for each action of that kind in `f`, unless `describe` gives none.
template <class Kind> Lines describeAll(const Source &source, auto describe) {
  Lines lines;
  parse(source, [&](Program &program) {
    for (const Node &node : program.body(rootNamed(program, "f")).nodes)
      if (const Kind *action = node.as<Kind>())
        if (std::string line = describe(program, *action, node.span);
            !line.empty())
          lines.push_back(std::move(line));
  });
  return lines;
}

std::string graphOf(const Source &source) {
  std::string text;
  parse(source, [&](Program &program) {
    text = print(program, program.body(rootNamed(program, "f")));
  });
  return text;
}

std::string names(Program &program, llvm::ArrayRef<FunctionId> functions) {
  Lines all;
  for (const FunctionId function : functions)
    all.push_back(program[function].name);
  return llvm::join(all, " ");
}

TEST(Graph, AConstantConditionHasOneArm) {
  EXPECT_EQ(graphOf({"enum { Off }; const int on = 1;"
                     "void f(void) { if (Off || sizeof(char) > 1) note(1);"
                     "  do if (on) note(2); while (0); }"}),
            "0: skip -> 1\n1: note(2) -> 2\n2: exit\n");
}

TEST(Graph, ConditionsAreNormalisedAndKeepTheirWording) {
  EXPECT_THAT(
      describeAll<Assume>(
          {"void f(int *p, int a, int b) { if (!p || a >= b) note(1); }"},
          [](Program &program, const Assume &assume, Span span) {
            return print(program, assume) + ": " + program.source().text(span) +
                   (assume.wording == Assume::IsTrue ? " is true"
                                                     : " is false");
          }),
      ElementsAre("assume p == 0: !p is true", "assume not p == 0: !p is false",
                  "assume not a < b: a >= b is true",
                  "assume a < b: a >= b is false"));
}

TEST(Graph, EachReturnHasItsOwnExit) {
  EXPECT_THAT(describeAll<Exit>({"void f(int a) {\nif (a) return;\n}"},
                                [](Program &program, const Exit &, Span span) {
                                  return std::to_string(
                                      program.source().position(span).line);
                                }),
              ElementsAre("3", "4"));
}

TEST(Graph, OnlyLocalsWhoseAddressIsUsedAreInMemory) {
  EXPECT_THAT(
      describeAll<Assign>(
          {"void g(const int &); void f() { int plain = 0, bound = 1, seen = 2;"
           "  g(bound); note(plain < 1 ? plain : 2); [&] { note(seen); }(); }",
           "c++17"},
          [](Program &program, const Assign &assign, Span) {
            const Cell &cell = program[assign.cell];
            return cell.kind == Cell::Local && cell.inMemory ? cell.name : "";
          }),
      ElementsAre("bound", "seen"));
}

TEST(Graph, VolatileAndAtomicReadsAreUnknown) {
  EXPECT_EQ(graphOf({"volatile long v; _Atomic long a; long p;"
                     "void f(void) { note(v); note(a);"
                     "  __asm__(\"\" : \"=r\"(p)); }"}),
            "0: skip -> 1\n1: note(?) -> 2\n2: note(?) -> 3\n"
            "3: %3 = asm 0 false (0) -> 4\n4: p = %3 -> 5\n5: exit\n");
}

TEST(Graph, LocalsEndWithTheirBlock) {
  EXPECT_THAT(graphOf({"void f(void) { { int inner = 1; } note(1); }"}),
              HasSubstr("2: end inner -> 3\n3: note(1)"));
}

TEST(Graph, AMacroEventMutesItsExpansionAndKeepsItsArguments) {
  const Source source{
      .code = "void shut(int); int next(void);\n"
              "#define CLOSE(h) do { shut(h); } while (0)\n"
              "void f(int h) { CLOSE(next()); shut(h); }",
      .rules = "property p(h) { event e: CLOSE(h) | shut(h); all e*; }"};
  EXPECT_THAT(describeAll<Call>(source,
                                [](Program &program, const Call &call, Span) {
                                  return program[call.callee].name +
                                         (call.mutedFor.empty() ? ""
                                                                : " muted");
                                }),
              ElementsAre("next", "shut muted", "CLOSE", "shut"));
  const Lines values =
      describeAll<Call>(source, [](Program &program, const Call &call, Span) {
        return call.arguments.empty() ? ""
                                      : print(program, call.arguments[0].value);
      });
  EXPECT_THAT(values, ElementsAre(values.at(1), values.at(0), "h"));
}

TEST(Graph, AnOutlineLeavesOutWhatIsLoweredOnTheSpot) {
  const Source source{R"(
    #include <utility>
    struct Plain { int v; }; struct Guard { ~Guard(); };
    void f(Plain a) { Guard g; Plain b = std::move(a); a = b;
                      __builtin_memset(&a, 0, 4); note(1); })",
                      "c++17"};
  parse(source, [](Program &program) {
    EXPECT_EQ(names(program, program.outline(rootNamed(program, "f")).callees),
              "Guard::~Guard note");
  });
}

TEST(Graph, PointerCallsKnowTheirCandidates) {
  EXPECT_THAT(describeAll<Call>(
                  {R"(void a(void), b(void), c(void), start(void (*)(void));
          struct ops { void (*run)(void); };
          static const struct ops table[] = {{a}, {b}};
          struct ops other = {c};
          void (*shared)(void) = a;
          void f(int i, struct ops *o) {
            void (*local)(void) = i ? a : c;
            local(); table[i].run(); o->run(); shared(); start(b); })"},
                  [](Program &program, const Call &call, Span) {
                    return names(program, call.candidates) +
                           names(program, call.callbacks) +
                           (call.candidatesComplete ? " only" : "");
                  }),
              ElementsAre("c a only", "b a only", "a b c", "a", "b"));
}

} // namespace
} // namespace pathverify
