#include "rules/Options.h"
#include "rules/RuleError.h"
#include "rules/RuleText.h"

namespace pathverify {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Project : public testing::Test {
protected:
  Project() { EXPECT_FALSE(files.setCurrentWorkingDirectory("/p")); }

  void write(const std::string &path, llvm::StringRef text) {
    files.addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  }
  RuleSet load() { return llvm::cantFail(loadRules(sources, files)); }
  std::string mistake() {
    return llvm::toString(loadRules(sources, files).takeError());
  }
  std::vector<std::string> entries() {
    std::vector<std::string> names;
    for (const NamePattern &entry : load().entries)
      names.push_back(entry.text);
    return names;
  }

  llvm::vfs::InMemoryFileSystem files;
  RuleSources sources{.sourceFile = "build/../src/a.c"};
};

TEST_F(Project, FilesApplyFromTheRootInwards) {
  write("/.pathverify", "never read");
  write("/p/.pathverify", "entry outer; root;");
  write("/p/build/.pathverify", "never read");
  write("/p/src/.pathverify",
        "entry root; property p { event root; all root; } // root;");
  sources.inlineRules = {{"entry last;", {"a.h", 1, 1}}};
  EXPECT_THAT(entries(), ElementsAre("outer", "root", "last"));
  EXPECT_THAT(load().files,
              ElementsAre("/p/.pathverify", "/p/src/.pathverify"));
}

TEST_F(Project, ARulesFileReplacesTheSearch) {
  write("/p/.pathverify", "entry found;");
  write("/p/given.pv", "entry given;");
  sources.rulesFile = "given.pv";
  EXPECT_THAT(entries(), ElementsAre("given"));

  sources.rulesFile = "missing.pv";
  llvm::Error error = loadRules(sources, files).takeError();
  EXPECT_FALSE(error.isA<RuleError>());
  EXPECT_THAT(llvm::toString(std::move(error)), HasSubstr("missing.pv"));
}

TEST_F(Project, EachFileIsReadOnce) {
  write("/p/.pathverify", R"(use "r/a.pv", "r/b.pv"; use zlib; use zlib;)");
  write("/p/r/a.pv", R"(use "b.pv"; entry a;)");
  write("/p/r/b.pv", R"(use "../r/a.pv"; use "/p/.pathverify"; entry b;)");
  const InlineRules header{"entry h;", {"a.h", 1, 1}};
  sources.inlineRules = {header, header};
  EXPECT_THAT(entries(), ElementsAre("b", "a", "h"));
}

TEST_F(Project, MistakesAreShownInTheirOwnFile) {
  write("/p/.pathverify", R"(use "a.pv";)");
  write("/p/a.pv", "\n  oops;");
  EXPECT_THAT(mistake(), testing::StartsWith("/p/a.pv:2:3: "));
}

TEST_F(Project, InlineRulesCountFromTheirStart) {
  sources.inlineRules = {{" oops", {"a.h", 7, 10}}};
  EXPECT_THAT(mistake(), testing::StartsWith("a.h:7:11: "));
}

TEST_F(Project, UsesNestOnlySoDeep) {
  for (int n = 0; n < 100; ++n)
    write(std::to_string(n), "use \"" + std::to_string(n + 1) + "\";");
  sources.rulesFile = "0";
  EXPECT_THAT(mistake(), HasSubstr("more than 32 deep"));
}

TEST_F(Project, ExclusionsAreRelativeToTheirFile) {
  write("/p[1]/r/x.pv",
        R"(exclude "../deps/**", "gen", "*.pb.c", "/opt/**/v?.h";)");
  sources.rulesFile = "/p[1]/r/x.pv";
  const RuleSet rules = load();
  for (const char *path :
       {"/p[1]/deps/a/b.c", "/p[1]/r/gen/a.c", "/opt/v1.h", "/p[1]/r/a.pb.c",
        "/opt/a/b/v2.h", "/p[1]/x/../deps/a.c"})
    EXPECT_TRUE(rules.excludes(path)) << path;
  for (const char *path : {"/p1/deps/a.c", "/p[1]/deps2/a.c", "/opt/v10.h",
                           "/p[1]/r/sub/a.pb.c", "/p[1]/r/general.c"})
    EXPECT_FALSE(rules.excludes(path)) << path;
}

std::vector<std::string> inForce(llvm::StringRef text) {
  std::vector<std::string> names;
  for (const Protocol &protocol : rulesOf(text).protocols)
    names.push_back(protocol.name);
  return names;
}

TEST(Disable, TakesAPackOrAProperty) {
  EXPECT_THAT(inForce("disable fd, mutex, lock_order, stdio_dir, curl;"),
              ElementsAre("stdio"));
  EXPECT_THAT(inForce("disable p; property p { event a; all a; }"),
              Not(Contains("p")));
}

TEST(Disable, IsUndoneByALaterUse) {
  EXPECT_THAT(inForce("disable fd; use fd;"), Contains("fd_socket"));
  EXPECT_THAT(inForce("disable zlib; use zlib;"), Contains("zlib"));
  EXPECT_THAT(inForce("disable fd_socket; use fd;"),
              Not(Contains("fd_socket")));
}

TEST(Disable, FreesTheNameAndMutesExtensions) {
  EXPECT_THAT(inForce("disable stdio, fd, mutex, lock_order;"
                      "property fd { event a; all a; }"
                      "extend stdio(f) { event use: g(f); }"),
              ElementsAre("fd"));
}

TEST(Disable, TakesAlongWhatNeedsIt) {
  EXPECT_THAT(inForce(""), Contains("guarded"));
  EXPECT_THAT(inForce("disable mutex;"), Not(Contains("guarded")));
}

TEST(Defaults, YieldTheirNames) {
  for (const char *text :
       {"use sqlite; property sqlite_transaction { event a; all a; }",
        "property sqlite_transaction { event a; all a; } use sqlite;"}) {
    const RuleSet rules = rulesOf(text);
    const auto isNamed = [](const Protocol &each) {
      return each.name == "sqlite_transaction";
    };
    ASSERT_EQ(llvm::count_if(rules.protocols, isNamed), 1);
    EXPECT_FALSE(llvm::find_if(rules.protocols, isNamed)->hasObject());
  }
}

TEST(NamePatterns, AreExactUnlessQuoted) {
  const auto matches = [](const std::string &glob, llvm::StringRef name) {
    return NamePattern{glob, true, {}}.matches(name);
  };
  EXPECT_FALSE((NamePattern{"db_*", false, {}}.matches("db_open")));
  EXPECT_TRUE(matches("db_*", "db_"));
  EXPECT_FALSE(matches("db_*", "my_db_open"));
  EXPECT_TRUE(matches("*::Begin?*", "ui::Menu::BeginItem"));
  EXPECT_TRUE(matches("gl[A-Z]*", "glBegin"));
  EXPECT_FALSE(matches("gl[!a-z]*", "glob"));
  EXPECT_TRUE(matches("*::operator[]", "T::operator[]"));
  EXPECT_FALSE(matches("operator\\*", "operator+"));
  EXPECT_FALSE(matches(repeated("*a", 50) + "b", repeated("a", 500)));
}

TEST(Options, TakeEverySetting) {
  Options options;
  for (const char *setting :
       {"remarks", "strict=true", "no-error", "no-error=false", "method=test",
        "constraints=none", "budget=12", "json=a=b.json", "rules=r.pv"})
    EXPECT_EQ(llvm::toString(options.set(setting)), "");
  EXPECT_TRUE(options.remarks && options.strict);
  EXPECT_FALSE(options.noError || options.variableConstraints);
  EXPECT_EQ(options.method, Options::Method::Test);
  EXPECT_EQ(options.budget, 12U);
  EXPECT_EQ(options.jsonPath, "a=b.json");
  EXPECT_EQ(options.rulesFile, "r.pv");
}

TEST(Options, RefuseBadValues) {
  for (const llvm::StringRef setting :
       {"strict=maybe", "strict=", "method", "constraints=all", "budget=0",
        "budget=-1", "budget=99999999999", "json", "rules=", "quick"})
    EXPECT_THAT(llvm::toString(Options().set(setting)),
                HasSubstr("option '" + setting.split('=').first.str() + "'"));
}

} // namespace
} // namespace pathverify
