#include "QueryDriver.h"
#include "CurrentFolder.h"
#include "report/FileNames.h"
#include "report/ScratchFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <unistd.h>

namespace pathverify {
namespace {

using llvm::StringRef;
using Strings = std::vector<std::string>;

constexpr unsigned MaxSecondsOfQuery = 60;

bool globMatchesDriver(StringRef glob, StringRef path) {
  std::string pattern = "^";
  while (!glob.empty()) {
    if (glob.consume_front("**"))
      pattern += ".*";
    else if (glob.consume_front("*"))
      pattern += "[^/]*";
    const StringRef literal = glob.take_front(glob.find('*'));
    pattern += llvm::Regex::escape(literal);
    glob = glob.drop_front(literal.size());
  }
  return llvm::Regex(pattern + "$").match(path);
}

/// What the command prints, on either stream, when it reads `input`.
llvm::Expected<std::string> outputOf(Strings command, const Strings &more,
                                     StringRef input = "") {
  // GCC translates the lines that are looked for.
  std::vector<StringRef> environment{"LC_ALL=C"};
  for (char **variable = environ; *variable; ++variable)
    if (!StringRef(*variable).starts_with("LC_ALL="))
      environment.emplace_back(*variable);
  llvm::append_range(command, more);
  std::string why;
  int status = 0;
  llvm::Expected<std::string> text =
      throughScratchFiles(input, [&](StringRef in, StringRef out) {
        status = llvm::sys::ExecuteAndWait(
            command.front(),
            std::vector<StringRef>(command.begin(), command.end()), environment,
            {in, out, out}, MaxSecondsOfQuery, /*MemoryLimit=*/0, &why);
        return llvm::Error::success();
      });
  if (!text || status == 0)
    return text;
  for (const StringRef line : llvm::split(*text, '\n'))
    if (why.empty() && line.contains("error"))
      why = line;
  return llvm::createStringError(
      why.empty() ? "it ends with status " + std::to_string(status) : why);
}

/// The last line of the answer, after any warnings.
llvm::Expected<std::string> lineOf(const Strings &command, std::string flag) {
  llvm::Expected<std::string> output = outputOf(command, {std::move(flag)});
  if (!output)
    return output;
  const StringRef text = StringRef(*output).trim();
  return text.substr(text.rfind('\n') + 1).str();
}

/// A specs file can name programs to run, so only the compiler's own are used.
llvm::Error keepOwnSpecs(Strings &command) {
  for (std::string &flag : command) {
    StringRef name = flag;
    if (!name.consume_front("-specs="))
      continue;
    std::string path;
    if (!name.contains('/'))
      if (llvm::Error error =
              lineOf({command.front()}, "-print-file-name=" + name.str())
                  .moveInto(path))
        return error;
    flag = llvm::sys::path::is_absolute(path) ? "-specs=" + path : "";
  }
  llvm::erase(command, "");
  return llvm::Error::success();
}

/// Clang's own headers take the place of those in the compiler's `ownFolder`,
/// which only that can parse.
Strings includeFlags(StringRef listing, StringRef ownFolder) {
  Strings flags{"-nostdlibinc"};
  StringRef kind = "-isystem";
  listing = listing.split("#include <...>").second.split('\n').second;
  for (const StringRef line : llvm::split(listing, '\n')) {
    if (!line.starts_with(" "))
      break;
    const std::string folder = pathFrom(currentFolder(), line.trim());
    if (llvm::sys::fs::equivalent(folder, ownFolder))
      kind = "-idirafter";
    else if (!StringRef(folder).ends_with("/include-fixed"))
      flags.push_back(kind.str() + folder);
  }
  return flags;
}

/// <stdint.h> makes its types of predefined macros, which differ by compiler.
Strings typeFlags(StringRef listing) {
  const llvm::Regex ofInteger(
      "^#define (__U?INT(_LEAST|_FAST)?(8|16|32|64|MAX|PTR)_"
      "(TYPE__|MAX__|WIDTH__|C))(\\(c\\))? (.*)$");
  Strings flags{listing.contains("#define __CHAR_UNSIGNED__ ")
                    ? "-funsigned-char"
                    : "-fsigned-char"};
  if (listing.contains("#define __SIZEOF_WCHAR_T__ 2\n"))
    flags.emplace_back("-fshort-wchar");
  for (const StringRef line : llvm::split(listing, '\n'))
    if (llvm::SmallVector<StringRef> parts; ofInteger.match(line, &parts))
      flags.insert(flags.end(),
                   {("-U" + parts[1]).str(),
                    ("-D" + parts[1] + parts[5] + "=" + parts[6]).str()});
  return flags;
}

} // namespace

llvm::Error DriverQueries::ask(Strings command, Answer &answer) {
  std::string target, ownFolder, listing;
  if (llvm::Error error = keepOwnSpecs(command))
    return error;
  if (llvm::Error error =
          outputOf(command, {"-E", "-dM", "-v", "-"}).moveInto(listing))
    return error;
  if (!StringRef(listing).contains("#include <...>"))
    return llvm::createStringError("it does not answer as GCC or Clang would");
  if (llvm::Error error = lineOf(command, "-dumpmachine").moveInto(target))
    return error;
  if (llvm::Error error =
          lineOf(command, "-print-file-name=include").moveInto(ownFolder))
    return error;

  answer.lastFlags = includeFlags(listing, ownFolder);
  if (!isKnownTarget(target)) {
    answer.doubt = "Clang does not know the target '" + target + "'";
    return llvm::Error::success();
  }
  answer.firstFlags = typeFlags(listing);
  answer.firstFlags.push_back("--target=" + target);
  // No macro tells this on every target.
  if (llvm::expectedToOptional(
          outputOf(command, {"-fsyntax-only", "-"},
                   "enum e { E }; char a[sizeof(enum e) == 1 ? 1 : -1];\n")))
    answer.firstFlags.emplace_back("-fshort-enums");
  return llvm::Error::success();
}

void DriverQueries::complete(Compilation &compilation) {
  if (globs.empty())
    return;
  const std::string path = pathOfCompiler(compilation);
  if (path.empty() || llvm::none_of(globs, [&](StringRef glob) {
        return globMatchesDriver(glob, path);
      }))
    return;
  Strings command{path, compilation.isCxx ? "-xc++" : "-xc"};
  for (StringRef flag : compilation.targetFlags)
    command.push_back(flag.consume_front("--sysroot=")
                          ? "--sysroot=" + pathFrom(compilation.folder, flag)
                          : flag.str());
  const auto [entry, isNew] = answers.try_emplace(command);
  Answer &answer = entry->second;
  if (isNew)
    if (llvm::Error error = ask(command, answer))
      answer.problem = "cannot ask '" + path +
                       "' for its target: " + llvm::toString(std::move(error));

  Strings &flags = compilation.flags;
  llvm::erase_if(flags,
                 [](StringRef flag) { return flag.starts_with("--target="); });
  flags.insert(flags.begin(), answer.firstFlags.begin(),
               answer.firstFlags.end());
  llvm::append_range(flags, answer.lastFlags);
  compilation.doubt = answer.doubt;
  if (compilation.problem.empty())
    compilation.problem = answer.problem;
  compilation.compiler.clear();
}

std::string pathOfCompiler(const Compilation &compilation) {
  const StringRef name = compilation.compiler;
  if (name.empty() || name.contains('/'))
    return pathFrom(compilation.folder, name);
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  return found ? pathFrom(currentFolder(), *found) : "";
}

} // namespace pathverify
