#include "DatabaseArgument.h"
#include "Errors.h"
#include "Parse.h"
#include "QueryDriver.h"
#include "report/FileNames.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <set>

namespace pathverify {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

/// The compilations that the command line asks for.
class ChosenCompilations {
public:
  ChosenCompilations(std::vector<CompileCommand> database, bool isComplete,
                     const TrailingFlags &flags,
                     llvm::ArrayRef<std::string> drivers)
      : database(std::move(database)), isComplete(isComplete),
        flags(flags.value_or(std::vector<std::string>())), queries(drivers) {}

  llvm::Error addAll() {
    for (const CompileCommand &command : database)
      addIfSource(command);
    return chosen.empty()
               ? llvm::createStringError("the compilation database lists no C "
                                         "or C++ source to check")
               : llvm::Error::success();
  }

  void addChanged(llvm::ArrayRef<std::string> names,
                  llvm::ArrayRef<std::string> settings, unsigned jobs) {
    std::map<fs::UniqueID, std::string> unlisted;
    for (const std::string &name : names) {
      const std::string path = pathFrom(currentFolder(), name);
      fs::UniqueID file;
      if (database.empty() || fs::is_directory(path) ||
          fs::getUniqueID(path, file) || isSource(path))
        add(name);
      else
        unlisted.emplace(file, path);
    }
    if (unlisted.empty())
      return;
    for (const fs::UniqueID &file : addReaders(unlisted, settings, jobs))
      unlisted.erase(file);
    for (const std::string &path : llvm::make_second_range(unlisted)) {
      const Compilation::Kind kind = kindOfName(path);
      if (kind == Compilation::Kind::OtherLanguage)
        otherLanguages.insert(path);
      else if (kind == Compilation::Kind::Source || !isComplete ||
               !commandsWithin(path).empty())
        add(path);
      else
        printNote("no source of the database includes '" +
                  nameWithin(currentFolder(), path) + "'");
    }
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

  std::vector<Compilation> finish() const {
    if (!otherLanguages.empty())
      printNote("files passed over as neither C nor C++: " +
                llvm::Twine(otherLanguages.size()));
    std::set<std::string> unasked;
    for (const Compilation &compilation : chosen)
      if (compilation.isCross && !compilation.compiler.empty())
        unasked.insert(compilation.compiler);
    if (!unasked.empty())
      printNote("without --query-driver, the target, headers and types of "
                "these compilers are guessed: " +
                llvm::join(unasked, " "));
    return {chosen.begin(), chosen.end()};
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

  static Compilation::Kind kindOfName(const std::string &path) {
    return compilationOf({currentFolder(), path, {}}, {}).kind;
  }

  bool isSource(const std::string &path) {
    return llvm::any_of(commandsWithin(path), [&](const CompileCommand *each) {
      return compilationOf(*each, flags).kind == Compilation::Kind::Source;
    });
  }

  Compilation completed(const CompileCommand &command) {
    Compilation compilation = compilationOf(command, flags);
    if (compilation.kind != Compilation::Kind::OtherLanguage)
      queries.complete(compilation);
    return compilation;
  }

  /// Returns those of the `wanted` that are read.
  std::set<fs::UniqueID>
  addReaders(const std::map<fs::UniqueID, std::string> &wanted,
             llvm::ArrayRef<std::string> settings, unsigned jobs) {
    std::vector<Compilation> sources;
    for (const CompileCommand &command : database)
      if (Compilation each = completed(command);
          each.kind == Compilation::Kind::Source)
        sources.push_back(std::move(each));
    std::vector<FilesRead> reads(sources.size());
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
    for (const size_t index : llvm::seq(sources.size()))
      pool.async([&, index] {
        reads[index] = filesReadBy(sources[index], settings);
        std::erase_if(reads[index].files, [&](const fs::UniqueID &file) {
          return !wanted.contains(file);
        });
      });
    pool.wait();

    const bool wantsCode =
        llvm::any_of(llvm::make_second_range(wanted), isNameOfCode);
    std::set<fs::UniqueID> found;
    for (auto [source, read] : llvm::zip(sources, reads))
      if (!read.files.empty() || (wantsCode && !read.isComplete)) {
        found.merge(read.files);
        chosen.insert(std::move(source));
      }
    return found;
  }

  /// A header that the build precompiles is checked with the files that use
  /// it.
  void addIfSource(const CompileCommand &command) {
    Compilation compilation = completed(command);
    if (compilation.kind == Compilation::Kind::Source)
      chosen.insert(std::move(compilation));
    else if (compilation.kind == Compilation::Kind::OtherLanguage)
      otherLanguages.insert(compilation.source);
  }

  void addNamed(const CompileCommand &command) {
    Compilation compilation = completed(command);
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
  DriverQueries queries;
  std::vector<std::pair<std::string, const CompileCommand *>> byRealPath;
  std::set<Compilation> chosen;
  std::set<std::string> otherLanguages;
};

} // namespace

DatabaseArgument::DatabaseArgument(cl::SubCommand &command)
    : path("p", cl::desc("A compile_commands.json, or its folder"),
           cl::value_desc("build"), cl::sub(command)),
      drivers("query-driver",
              cl::desc("Ask the database's compilers whose paths match for "
                       "their targets, include folders and types"),
              cl::value_desc("glob"), cl::CommaSeparated, cl::sub(command)) {}

llvm::Expected<std::vector<CompileCommand>>
DatabaseArgument::commandsFor(llvm::ArrayRef<std::string> files,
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
  return file ? readDatabase(*file) : std::vector<CompileCommand>();
}

llvm::Expected<std::vector<Compilation>>
DatabaseArgument::compilationsOf(llvm::ArrayRef<std::string> files,
                                 const TrailingFlags &flags) const {
  auto database = commandsFor(files, flags);
  if (!database)
    return database.takeError();
  ChosenCompilations chosen(std::move(*database), isGiven(), flags, drivers);
  if (files.empty())
    if (llvm::Error error = chosen.addAll())
      return error;
  for (const std::string &name : files)
    chosen.add(name);
  std::vector<Compilation> compilations = chosen.finish();
  if (compilations.empty())
    return llvm::createStringError("there is no C or C++ source in '" +
                                   llvm::join(files, "', '") + "'");
  return compilations;
}

llvm::Expected<std::vector<Compilation>>
DatabaseArgument::compilationsAffectedBy(llvm::ArrayRef<std::string> files,
                                         const TrailingFlags &flags,
                                         llvm::ArrayRef<std::string> settings,
                                         unsigned jobs) const {
  if (files.empty())
    return compilationsOf(files, flags);
  auto database = commandsFor(files, flags);
  if (!database)
    return database.takeError();
  ChosenCompilations chosen(std::move(*database), isGiven(), flags, drivers);
  chosen.addChanged(files, settings, jobs);
  return chosen.finish();
}

} // namespace pathverify
