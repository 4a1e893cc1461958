#include "ParseOnly.h"

#include "report/FileNames.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace pathverify {
namespace {

/// Warnings are the build's business, even those that Clang makes errors and
/// GCC does not.
void silence(DiagnosticOptions &diagnostics) {
  diagnostics.IgnoreWarnings = true;
  diagnostics.Warnings = {"no-everything"};
  diagnostics.VerifyDiagnostics = false;
  // With carets, Clang prints its count of errors.
  diagnostics.ShowCarets = false;
}

/// These can come through `-Wp,` and `-Xclang` too.
void dropOutputs(CompilerInvocation &invocation) {
  invocation.getDependencyOutputOpts() = DependencyOutputOptions();
  invocation.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  invocation.getDiagnosticOpts().DiagnosticLogFile.clear();
  invocation.getFrontendOpts().StatsFile.clear();
  invocation.getFrontendOpts().AddPluginActions.clear();
  invocation.getFrontendOpts().ModuleOutputPath.clear();
}

/// Clang's modules are made on the way, so they go where it puts them unasked.
void leaveTheBuildsModuleCache(HeaderSearchOptions &search) {
  llvm::SmallString<128> usual;
  driver::Driver::getDefaultModuleCachePath(usual);
  if (!search.ModuleCachePath.empty())
    search.ModuleCachePath = usual.str();
}

/// These steer code generation alone, and GCC knows more of their values.
void dropTuning(TargetOptions &target) {
  target.TuneCPU.clear();
  target.FPMath.clear();
}

/// A precompiled header may be GCC's, another Clang's or not built yet, and it
/// hides its macro expansions. It is kept only if its header is not to be
/// found.
void readPrecompiledHeaderAsText(PreprocessorOptions &options,
                                 StringRef folder) {
  const std::string header =
      StringRef(options.ImplicitPCHInclude).rsplit('.').first.str();
  const auto isHeader = [&](StringRef included) {
    return llvm::sys::path::stem(included) == llvm::sys::path::stem(header);
  };
  if (header.empty())
    return;
  if (llvm::none_of(options.Includes, isHeader)) {
    if (!llvm::sys::fs::is_regular_file(pathFrom(folder, header)))
      return;
    options.Includes.insert(options.Includes.begin(), header);
  }
  options.ImplicitPCHInclude.clear();
}

} // namespace

void reduceToParse(CompilerInvocation &invocation, StringRef folder) {
  silence(invocation.getDiagnosticOpts());
  dropOutputs(invocation);
  leaveTheBuildsModuleCache(invocation.getHeaderSearchOpts());
  dropTuning(invocation.getTargetOpts());
  readPrecompiledHeaderAsText(invocation.getPreprocessorOpts(), folder);
}

} // namespace pathverify
