#include "driver/Edits.h"

#include "driver/Check.h"
#include "driver/WatchingConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/TimeProfiler.h"
#include <gmock/gmock.h>
#include <set>

namespace pathverify {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Checker : public WatchingConsumer {
public:
  Checker(clang::Preprocessor &preprocessor, EditMemory &memory)
      : WatchingConsumer(preprocessor), memory(memory) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    EXPECT_EQ(
        llvm::toString(checkTranslationUnit(context, preprocessor, macros, {},
                                            {}, Shown::Diagnostics, {}, &memory)
                           .takeError()),
        "");
  }

private:
  EditMemory &memory;
};

class Action : public clang::ASTFrontendAction {
public:
  explicit Action(EditMemory &memory) : memory(memory) {}

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    return std::make_unique<Checker>(compiler.getPreprocessor(), memory);
  }

private:
  EditMemory &memory;
};

/// The functions that are summarised when the file is checked, by Clang's time
/// trace.
std::set<std::string> summarised(const std::string &code, EditMemory &memory) {
  llvm::timeTraceProfilerInitialize(0, "test");
  EXPECT_TRUE(clang::tooling::runToolOnCodeWithArgs(
      std::make_unique<Action>(memory), "#include <stdio.h>\n" + code,
      {"-resource-dir", PATHVERIFY_RESOURCE_DIR}, "input.c", PATHVERIFY_CLANG));
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::timeTraceProfilerWrite(stream);
  llvm::timeTraceProfilerCleanup();

  std::set<std::string> functions;
  const llvm::json::Value trace = llvm::cantFail(llvm::json::parse(text));
  for (const llvm::json::Value &each :
       *trace.getAsObject()->getArray("traceEvents"))
    if (const llvm::json::Object &event = *each.getAsObject();
        event.getString("name") == "pathverify propagate")
      functions.insert(
          event.getObject("args")->getString("detail").value_or("").str());
  return functions;
}

std::string fileWith(const std::string &inCallee, const std::string &inCaller) {
  return "static void finish(FILE *f) { " + inCallee +
         " }\n"
         "void load(void) { FILE *f = fopen(\"a\", \"r\"); if (f) { " +
         inCaller +
         " finish(f); } }\n"
         "void other(void) { FILE *f = fopen(\"b\", \"r\"); if (f) fclose(f); "
         "}\n";
}

TEST(Edits, OnlyWhatAnEditReachesIsSummarisedAgain) {
  EditMemory memory;
  EXPECT_THAT(summarised(fileWith("fclose(f);", ""), memory),
              ElementsAre("finish", "load", "other"));
  EXPECT_THAT(summarised("/* moved */\n" + fileWith("fclose(f);", ""), memory),
              IsEmpty());
  EXPECT_THAT(summarised(fileWith("fclose(f);", "fgetc(f);"), memory),
              ElementsAre("load"));
  EXPECT_THAT(
      summarised(fileWith("fclose(f); fgetc(stdin);", "fgetc(f);"), memory),
      ElementsAre("finish", "load"));
}

} // namespace
} // namespace pathverify
