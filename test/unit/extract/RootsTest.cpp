#include "extract/Parse.h"

#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::ElementsAre;

Lines rootsOf(const Source &source) {
  Lines names;
  parse(source, [&](Program &program) {
    for (const Root &root : program.roots)
      names.push_back(program[root.function].name +
                      (root.kind == Root::Callable ? "" : "!"));
  });
  return names;
}

TEST(Roots, AreWhatUnseenCodeMayCall) {
  EXPECT_THAT(rootsOf({.code = R"(
    static void called(void) {}
    static void stored(void) {}
    static void task(void) {}
    void (*hook)(void) = stored;
    void visible(void) { called(); }
    int main(void) {})",
                       .rules = "entry task;"}),
              ElementsAre("stored", "task!", "visible", "main!"));
}

TEST(Roots, OfClassesAndTemplates) {
  EXPECT_THAT(rootsOf({R"(
    class Whole { void hidden() {} public: Whole() { hidden(); } };
    class Part { void helper() {} public: void elsewhere(); };
    struct Base { virtual void run() = 0; };
    namespace { struct Local : Base { void run() override {} void own() {} }; }
    template <class T> void pattern(T) {}
    template <class T> void never(T) {}
    void user() { pattern(1); })",
                       "c++17"}),
              ElementsAre("Whole::Whole", "Part::helper",
                          testing::EndsWith("Local::run"), "pattern", "user"));
}

TEST(Roots, ALambdaIsOneOnlyIfItIsHandedOut) {
  const std::string start = "void start(void (*)());";
  EXPECT_EQ(rootsOf({start + "void f() { [] {}(); }", "c++17"}).size(), 1U);
  EXPECT_EQ(rootsOf({start + "void f() { start([] {}); }", "c++17"}).size(),
            2U);
}

} // namespace
} // namespace pathverify
