#include "DatabaseArgument.h"
#include "Errors.h"
#include "report/FileNames.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

namespace pathverify {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

/// The compilations that the command line asks for.
class ChosenCompilations {
public:
  ChosenCompilations(std::vector<CompileCommand> database, bool isComplete,
                     std::vector<std::string> flags)
      : database(std::move(database)), isComplete(isComplete),
        flags(std::move(flags)) {}

  void addAll() {
    for (const CompileCommand &command : database)
      addIfSource(command);
  }

  void add(const std::string &name) {
    const std::string path = pathFrom(currentFolder(), name);
    const bool isFolder = fs::is_directory(path);
    const std::vector<const CompileCommand *> commands = commandsWithin(path);
    for (const CompileCommand *command : commands)
      if (isFolder)
        addIfSource(*command);
      else
        addNamed(*command);
    if (!commands.empty())
      return;
    if (isFolder)
      refuse(path, "no compilation database lists a file in this folder");
    else if (!fs::exists(path))
      refuse(path, "there is no such file");
    else if (isComplete)
      refuse(path, "it is not in the compilation database");
    else
      addNamed({currentFolder(), path, {}});
  }

  llvm::Expected<std::vector<Compilation>> finish() const {
    if (chosen.empty())
      return llvm::createStringError(
          "the compilation database lists no C or C++ source to check");
    if (!otherLanguages.empty())
      printNote("files passed over as neither C nor C++: " +
                llvm::Twine(otherLanguages.size()));
    return std::vector(chosen.begin(), chosen.end());
  }

private:
  static std::string withoutLinks(const std::string &path) {
    llvm::SmallString<256> real;
    return fs::real_path(path, real) ? path : real.str().str();
  }

  /// Those of the file `path`, or of the files below that folder.
  std::vector<const CompileCommand *> commandsWithin(const std::string &path) {
    if (byRealPath.empty())
      for (const CompileCommand &command : database)
        byRealPath.emplace_back(withoutLinks(command.source), &command);
    const std::string real = withoutLinks(path);
    std::vector<const CompileCommand *> commands;
    for (const auto &[source, command] : byRealPath)
      if (source == real || nameWithin(real, source) != source)
        commands.push_back(command);
    return commands;
  }

  /// A header that the build precompiles is checked with the files that use
  /// it.
  void addIfSource(const CompileCommand &command) {
    Compilation compilation = compilationOf(command, flags);
    if (compilation.kind == Compilation::Kind::Source)
      chosen.insert(std::move(compilation));
    else if (compilation.kind == Compilation::Kind::OtherLanguage)
      otherLanguages.insert(compilation.source);
  }

  void addNamed(const CompileCommand &command) {
    Compilation compilation = compilationOf(command, flags);
    if (compilation.kind == Compilation::Kind::OtherLanguage)
      compilation.problem = "it is neither C nor C++";
    chosen.insert(std::move(compilation));
  }

  void refuse(const std::string &path, std::string problem) {
    chosen.insert({.source = path,
                   .folder = currentFolder(),
                   .problem = std::move(problem)});
  }

  std::vector<CompileCommand> database;
  /// A file that the database lacks is a mistake.
  bool isComplete;
  std::vector<std::string> flags;
  std::vector<std::pair<std::string, const CompileCommand *>> byRealPath;
  std::set<Compilation> chosen;
  std::set<std::string> otherLanguages;
};

} // namespace

DatabaseArgument::DatabaseArgument(cl::SubCommand &command)
    : path("p", cl::desc("A compile_commands.json, or its folder"),
           cl::value_desc("build"), cl::sub(command)) {}

llvm::Expected<std::vector<Compilation>>
DatabaseArgument::compilationsOf(llvm::ArrayRef<std::string> files,
                                 const TrailingFlags &flags) const {
  std::optional<std::string> file;
  if (isGiven())
    file = path;
  else if (files.empty())
    file = findDatabase(currentFolder());
  else if (!flags)
    file = findDatabase(pathFrom(currentFolder(), files.front()));
  if (!file && files.empty())
    return llvm::createStringError(
        "nothing to check: name files, or give with -p the folder of a "
        "compile_commands.json");

  std::vector<CompileCommand> database;
  if (file)
    if (llvm::Error error = readDatabase(*file).moveInto(database))
      return error;
  ChosenCompilations chosen(std::move(database), isGiven(),
                            flags.value_or(std::vector<std::string>()));
  if (files.empty())
    chosen.addAll();
  for (const std::string &name : files)
    chosen.add(name);
  return chosen.finish();
}

} // namespace pathverify
