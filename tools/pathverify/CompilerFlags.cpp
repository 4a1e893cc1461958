#include "CompilerFlags.h"
#include "report/FileNames.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Driver/Types.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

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

llvm::opt::InputArgList parseFlags(llvm::ArrayRef<const char *> words,
                                   std::string &problem) {
  unsigned missingIndex = 0, missingCount = 0;
  llvm::opt::InputArgList arguments = getDriverOptTable().ParseArgs(
      words, missingIndex, missingCount,
      llvm::opt::Visibility(options::ClangOption));
  if (missingCount != 0)
    problem =
        "the flag '" + std::string(words[missingIndex]) + "' lacks its value";
  return arguments;
}

/// Launchers, such as `ccache` or `nice -n 5`, stand before the compiler, and
/// some are named like one. Without such a name, it is the last word before the
/// first flag.
size_t indexOfCompiler(llvm::ArrayRef<const char *> words) {
  std::optional<size_t> named;
  size_t lastOfFirst = 0;
  std::string ignored;
  for (const llvm::opt::Arg *argument : parseFlags(words, ignored)) {
    const size_t index = argument->getIndex();
    const StringRef word = words[index];
    if (!argument->getOption().matches(options::OPT_INPUT)) {
      if (named && *named + 1 == index)
        break;
    } else if (word.starts_with("@") || typeByName(word) != types::TY_INVALID) {
      break;
    } else if (!word.contains('=') &&
               !ToolChain::getTargetAndModeFromProgramName(word).isEmpty()) {
      named = index;
    } else if (index == lastOfFirst + 1) {
      lastOfFirst = index;
    }
  }
  return named.value_or(lastOfFirst);
}

void addWhatTheNameImplies(Compilation &compilation) {
  const ParsedClangName name =
      ToolChain::getTargetAndModeFromProgramName(compilation.compiler);
  if (name.DriverMode)
    compilation.flags.emplace_back(name.DriverMode);
  if (name.TargetPrefix.empty())
    return;
  const llvm::Triple target(llvm::Triple::normalize(name.TargetPrefix));
  const llvm::Triple host(llvm::sys::getDefaultTargetTriple());
  compilation.isCross =
      target.getArch() != host.getArch() || target.getOS() != host.getOS();
  if (isKnownTarget(name.TargetPrefix))
    compilation.flags.push_back("--target=" + name.TargetPrefix);
  else
    compilation.doubt = "the target of '" +
                        llvm::sys::path::filename(compilation.compiler).str() +
                        "' is not known; --query-driver asks for it";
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
      std::initializer_list<ID>{OPT_Action_Group, OPT_o, OPT_M_Group,
                                OPT_save_temps_EQ, OPT_save_stats_EQ,
                                OPT_W_Group, OPT_pedantic_Group, OPT_g_Group,
                                OPT_Wa_COMMA, OPT_Wl_COMMA, OPT_v,
                                OPT__HASH_HASH_HASH, OPT_gen_cdb_fragment_path},
      [&](ID id) { return option.matches(id); });
}

bool bearsOnTarget(const llvm::opt::Arg &argument) {
  using namespace options;
  const StringRef spelling = argument.getSpelling();
  if (spelling.starts_with("-m"))
    return argument.getOption().getKind() != llvm::opt::Option::SeparateClass &&
           !spelling.starts_with("-mllvm");
  return llvm::any_of(
      std::initializer_list<ID>{OPT__sysroot_EQ, OPT_target, OPT_nostdinc,
                                OPT_nostdincxx, OPT_stdlib_EQ, OPT_fshort_enums,
                                OPT_fno_short_enums, OPT_fshort_wchar,
                                OPT_fno_short_wchar, OPT_fsigned_char,
                                OPT_fno_signed_char, OPT_funsigned_char},
      [&](ID id) { return argument.getOption().matches(id); });
}

/// Less those about dependency files. Here `-MD` takes the file's name.
void addPreprocessorFlags(llvm::ArrayRef<StringRef> words,
                          std::vector<std::string> &flags) {
  for (size_t index = 0; index < words.size(); ++index)
    if (llvm::is_contained<StringRef>({"-MD", "-MMD", "-MF", "-MT", "-MQ"},
                                      words[index]))
      ++index;
    else if (!words[index].starts_with("-M"))
      flags.insert(flags.end(), {"-Xpreprocessor", words[index].str()});
}

/// GCC ignores the standards of the other language. Clang would change to it.
void addStandards(llvm::ArrayRef<StringRef> names, Compilation &compilation) {
  for (const StringRef name : names) {
    const LangStandard *standard = LangStandard::getLangStandardForName(name);
    (standard && standard->isCPlusPlus() == compilation.isCxx
         ? compilation.flags
         : compilation.ignoredFlags)
        .push_back("-std=" + name.str());
  }
}

/// If not, as in `sh -c "cc -DX -c a.c"`, the flags are out of sight too.
bool namesAnInput(llvm::ArrayRef<const char *> words,
                  const Compilation &compilation) {
  std::string ignored;
  const llvm::opt::InputArgList arguments = parseFlags(words, ignored);
  for (const llvm::opt::Arg *argument :
       arguments.filtered(options::OPT_INPUT, options::OPT__DASH_DASH))
    for (const StringRef name : argument->getValues())
      if (const std::string path = pathFrom(compilation.folder, name);
          path == compilation.source || llvm::sys::fs::is_regular_file(path))
        return true;
  return false;
}

/// Appends the flags that matter, and the source in its place among them,
/// since `-x` applies only to what follows.
void addFlags(llvm::ArrayRef<const char *> words, Compilation &compilation) {
  const llvm::opt::InputArgList arguments =
      parseFlags(words, compilation.problem);
  StringRef language = "none";
  std::optional<types::ID> type;
  const auto addSource = [&](StringRef name) {
    compilation.flags.push_back(name.str());
    type = language == "none"
               ? typeByName(name)
               : types::lookupTypeForTypeSpecifier(language.str().c_str());
    compilation.isCxx =
        types::isCXX(*type) ||
        (language == "none" &&
         llvm::is_contained(compilation.flags, "--driver-mode=g++"));
  };
  std::vector<StringRef> ofPreprocessor, standards;
  for (const llvm::opt::Arg *argument : arguments) {
    const llvm::opt::Option &option = argument->getOption();
    if (option.matches(options::OPT_x))
      language = argument->getValue();
    if (option.matches(options::OPT_target))
      compilation.doubt.clear();
    if (option.matches(options::OPT_INPUT)) {
      if (!type && pathFrom(compilation.folder, argument->getValue()) ==
                       compilation.source)
        addSource(argument->getValue());
    } else if (option.matches(options::OPT_Wp_COMMA) ||
               option.matches(options::OPT_Xpreprocessor)) {
      llvm::append_range(ofPreprocessor, argument->getValues());
    } else if (option.matches(options::OPT_specs_EQ) ||
               option.matches(options::OPT_specs)) {
      compilation.targetFlags.push_back(std::string("-specs=") +
                                        argument->getValue());
    } else if (option.matches(options::OPT_std_EQ)) {
      standards.emplace_back(argument->getValue());
    } else if (!isIrrelevant(option) &&
               !option.matches(options::OPT__DASH_DASH) &&
               // Written again, it would take the next word for its folder.
               !(option.matches(options::OPT_I) && !*argument->getValue())) {
      llvm::opt::ArgStringList written;
      argument->render(arguments, written);
      llvm::append_range(compilation.flags, written);
      if (bearsOnTarget(*argument))
        llvm::append_range(compilation.targetFlags, written);
    }
  }
  if (!type) {
    const std::string name = nameWithin(compilation.folder, compilation.source);
    addSource(name.starts_with('-') ? compilation.source : name);
  }
  compilation.kind = kindOf(*type);
  addPreprocessorFlags(ofPreprocessor, compilation.flags);
  addStandards(standards, compilation);
}

} // namespace

bool isNameOfCode(StringRef file) {
  return kindOf(typeByName(file)) != Compilation::Kind::OtherLanguage;
}

bool isKnownTarget(StringRef triple) {
  return ToolChain::getTargetAndModeFromProgramName(triple.str() + "-gcc")
      .TargetIsValid;
}

Compilation compilationOf(const CompileCommand &command,
                          llvm::ArrayRef<std::string> extraFlags) {
  Compilation compilation{command.source, command.folder};
  Words words;
  for (const std::string &word : command.words)
    words.push_back(word.c_str());
  if (!words.empty()) {
    const size_t compiler = indexOfCompiler(words);
    compilation.compiler = words[compiler];
    words.erase(words.begin(), words.begin() + compiler + 1);
    addWhatTheNameImplies(compilation);
  }
  for (const std::string &flag : extraFlags)
    words.push_back(flag.c_str());

  llvm::BumpPtrAllocator memory;
  compilation.problem =
      llvm::toString(expandResponseFiles(words, command.folder, memory));
  addFlags(words, compilation);
  if (compilation.problem.empty() && !command.words.empty() &&
      !namesAnInput(words, compilation))
    compilation.problem = "its command names no file to compile, so its flags "
                          "are not known";
  if (llvm::is_contained(compilation.flags, "--driver-mode=cl"))
    compilation.problem = "its command is for MSVC, not for GCC or Clang";
  return compilation;
}

} // namespace pathverify
