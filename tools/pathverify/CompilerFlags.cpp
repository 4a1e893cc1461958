#include "CompilerFlags.h"
#include "report/FileNames.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Driver/Types.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

#if CLANG_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

using namespace clang;
using namespace clang::driver;

namespace pathverify {
namespace {

using Words = llvm::SmallVector<const char *, 64>;

types::ID typeByName(StringRef file) {
  StringRef extension = llvm::sys::path::extension(file);
  extension.consume_front(".");
  return types::lookupTypeForExtension(extension);
}

Compilation::Kind kindOf(types::ID type) {
  using namespace types;
  if (llvm::is_contained({TY_C, TY_PP_C, TY_CXX, TY_PP_CXX, TY_CXXModule},
                         type))
    return Compilation::Kind::Source;
  return type == TY_CHeader || type == TY_CXXHeader
             ? Compilation::Kind::Header
             : Compilation::Kind::OtherLanguage;
}

/// Launchers such as `ccache` or `env X=1` stand before the compiler.
ParsedClangName compilerIn(llvm::ArrayRef<const char *> words) {
  ParsedClangName compiler;
  for (const StringRef word : words) {
    if (word.starts_with("-") || typeByName(word) != types::TY_INVALID)
      break;
    if (ParsedClangName name = ToolChain::getTargetAndModeFromProgramName(word);
        !name.isEmpty())
      compiler = std::move(name);
  }
  return compiler;
}

std::vector<std::string> flagsImpliedBy(const ParsedClangName &compiler) {
  std::vector<std::string> flags;
  if (compiler.DriverMode)
    flags.emplace_back(compiler.DriverMode);
  if (compiler.TargetIsValid)
    flags.push_back("--target=" + compiler.TargetPrefix);
  return flags;
}

llvm::Error expandResponseFiles(Words &words, StringRef folder,
                                llvm::BumpPtrAllocator &memory) {
  llvm::cl::ExpansionContext expansion(memory,
                                       llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error =
          expansion.setCurrentDir(folder).expandResponseFiles(words))
    return error;
  // CMake writes its module maps during the build. A file that needs one fails
  // at its `import`.
  for (const StringRef word : words)
    if (word.starts_with("@") && !word.ends_with(".modmap"))
      return llvm::createStringError("there is no response file '" +
                                     word.drop_front() + "'");
  return llvm::Error::success();
}

bool isIrrelevant(const llvm::opt::Option &option) {
  using namespace options;
  return llvm::any_of(
      std::initializer_list<ID>{
          OPT_Action_Group, OPT_o, OPT_M_Group, OPT_save_temps_EQ,
          OPT_save_stats_EQ, OPT_W_Group, OPT_pedantic_Group, OPT_g_Group,
          OPT_Wa_COMMA, OPT_Wl_COMMA, OPT_v, OPT__HASH_HASH_HASH},
      [&](ID id) { return option.matches(id); });
}

/// Appends the flags that matter, and the source in its place among them,
/// since `-x` applies only to what follows. Returns the source's type.
types::ID addFlags(llvm::ArrayRef<const char *> words,
                   Compilation &compilation) {
  unsigned missingIndex = 0, missingCount = 0;
  const llvm::opt::InputArgList arguments = getDriverOptTable().ParseArgs(
      words, missingIndex, missingCount,
      llvm::opt::Visibility(options::ClangOption));
  if (missingCount != 0)
    compilation.problem =
        "the flag '" + std::string(words[missingIndex]) + "' lacks its value";

  StringRef language = "none";
  std::optional<types::ID> type;
  const auto addSource = [&](StringRef name) {
    compilation.flags.push_back(name.str());
    type = language == "none"
               ? typeByName(name)
               : types::lookupTypeForTypeSpecifier(language.str().c_str());
  };
  for (const llvm::opt::Arg *argument : arguments) {
    const llvm::opt::Option &option = argument->getOption();
    if (option.matches(options::OPT_x))
      language = argument->getValue();
    if (option.matches(options::OPT_INPUT)) {
      if (!type && pathFrom(compilation.folder, argument->getValue()) ==
                       compilation.source)
        addSource(argument->getValue());
    } else if (!isIrrelevant(option) &&
               !option.matches(options::OPT__DASH_DASH)) {
      llvm::opt::ArgStringList written;
      argument->render(arguments, written);
      llvm::append_range(compilation.flags, written);
    }
  }
  if (!type) {
    const std::string name = nameWithin(compilation.folder, compilation.source);
    addSource(name.starts_with('-') ? compilation.source : name);
  }
  return *type;
}

} // namespace

bool isNameOfCode(StringRef file) {
  return kindOf(typeByName(file)) != Compilation::Kind::OtherLanguage;
}

Compilation compilationOf(const CompileCommand &command,
                          llvm::ArrayRef<std::string> extraFlags) {
  Compilation compilation{command.source, command.folder};
  Words words;
  for (const std::string &word :
       llvm::concat<const std::string>(command.words, extraFlags))
    words.push_back(word.c_str());
  const ParsedClangName compiler = compilerIn(words);
  compilation.flags = flagsImpliedBy(compiler);

  llvm::BumpPtrAllocator memory;
  compilation.problem =
      llvm::toString(expandResponseFiles(words, command.folder, memory));
  compilation.kind = kindOf(addFlags(words, compilation));
  if (llvm::is_contained(compilation.flags, "--driver-mode=cl"))
    compilation.problem = "its command is for MSVC, not for GCC or Clang";
  return compilation;
}

} // namespace pathverify
