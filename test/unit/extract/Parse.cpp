#include "extract/Parse.h"

#include "extract/Extract.h"
#include "rules/LoadRules.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>

namespace pathverify {
namespace {

class Action : public clang::ASTFrontendAction {
public:
  Action(const RuleSet &rules, llvm::function_ref<void(Program &)> inspect)
      : rules(rules), inspect(inspect) {}

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &compiler,
                    llvm::StringRef /*file*/) override {
    macros = &watchMacros(compiler.getPreprocessor());
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred())
      return;
    const auto extraction = extract(compiler.getASTContext(),
                                    compiler.getPreprocessor(), *macros, rules);
    inspect(extraction->program());
    EXPECT_EQ(llvm::toString(extraction->takeErrors()), "");
  }

private:
  const RuleSet &rules;
  llvm::function_ref<void(Program &)> inspect;
  const MacroLog *macros = nullptr;
};

} // namespace

void parse(const Source &source, llvm::function_ref<void(Program &)> inspect) {
  const std::string text =
      "property notes { event note: note(_); all note*; }" + source.rules;
  auto rules = loadRules({.inlineRules = {{text, {"rules", 1, 1}}}},
                         *llvm::vfs::getRealFileSystem());
  if (!rules)
    FAIL() << llvm::toString(rules.takeError());
  const bool isCxx = source.standard.find("++") != std::string::npos;
  Lines flags{"-std=" + source.standard, "-w", "-resource-dir",
              PATHVERIFY_RESOURCE_DIR};
  llvm::append_range(flags, source.flags);
  const std::string prelude =
      std::string(isCxx ? "void note(long) noexcept;" : "void note(long);") +
      "static void hasEvents(void) { note(0); }";
  EXPECT_TRUE(clang::tooling::runToolOnCodeWithArgs(
      std::make_unique<Action>(*rules, inspect), prelude + "\n" + source.code,
      flags, isCxx ? "input.cpp" : "input.c", PATHVERIFY_CLANG));
}

FunctionId rootNamed(Program &program, llvm::StringRef name) {
  for (const Root &root : program.roots)
    if (program[root.function].name == name)
      return root.function;
  llvm::report_fatal_error("no root is named " + name);
}

} // namespace pathverify
