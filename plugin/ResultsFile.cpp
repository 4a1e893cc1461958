#include "ResultsFile.h"
#include "driver/Locations.h"
#include "report/FileNames.h"
#include "report/Json.h"
#include "report/JsonFile.h"
#include "report/OutputFile.h"
#include "report/Visible.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace pathverify {
namespace {

namespace fs = llvm::sys::fs;

/// Leaves room for the hash and a draft's suffix in a name of 255 bytes.
constexpr size_t MaxStemLength = 200;

std::string hexHash(llvm::StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

/// Of all in the command that may change the program or its verdicts.
std::string hashOfFlags(clang::CompilerInstance &compiler) {
  const clang::HeaderSearchOptions &search = compiler.getHeaderSearchOpts();
  std::vector<std::string> words{compiler.getPreprocessor().getPredefines(),
                                 compiler.getTargetOpts().Triple,
                                 search.Sysroot};
  for (const auto &entry : search.UserEntries)
    words.push_back(absolutePath(entry.Path, compiler.getSourceManager()));
  const clang::LangOptions &language = compiler.getLangOpts();
  const auto add = [&](auto value) {
    words.push_back(std::to_string(static_cast<uint64_t>(value)));
  };
#define LANGOPT(Name, ...) add(language.Name);
#define ENUM_LANGOPT(Name, ...) add(language.get##Name());
#include "clang/Basic/LangOptions.def"
  llvm::copy_if(compiler.getFrontendOpts().PluginArgs["pathverify"],
                std::back_inserter(words), [](llvm::StringRef setting) {
                  return !setting.starts_with("json=");
                });
  return hexHash(llvm::join(words, "\n"));
}

/// Makes parallel compiles take turns, so that each sees what the last wrote.
class FolderLock {
public:
  explicit FolderLock(const std::string &folder)
      : descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor, LOCK_EX);
  }
  ~FolderLock() { close(descriptor); }

private:
  int descriptor;
};

} // namespace

ResultsFile::ResultsFile(llvm::StringRef option,
                         clang::CompilerInstance &compiler)
    : path(option),
      isInFolder(option.ends_with("/") || fs::is_directory(option)) {
  const clang::SourceManager &sources = compiler.getSourceManager();
  const std::string source = mainFilePath(sources);
  const std::string flags = hashOfFlags(compiler);
  folder = absolutePath(
      isInFolder ? option : llvm::sys::path::parent_path(option), sources);
  if (isInFolder)
    path = pathFrom(
        folder,
        llvm::sys::path::filename(source).take_front(MaxStemLength).str() +
            "-" + hexHash(source + flags) + ".json");
  const auto seenFromFolder = [&](const std::filesystem::path &file) {
    return asUtf8(file.lexically_relative(folder).native());
  };
  heading = {{"source", seenFromFolder(source)}, {"flags", flags}};
  if (const std::string &output = compiler.getFrontendOpts().OutputFile;
      !output.empty() && output != "-")
    heading["output"] = seenFromFolder(absolutePath(output, sources));
}

ResultsFile::Heading ResultsFile::storedHeading() const {
  Heading stored;
  if (path == "-" || !fs::is_regular_file(path))
    return stored;
  // What cannot be read is nobody's.
  llvm::consumeError(readJsonFile(
      path, "results", [&](const llvm::json::Value &value, llvm::json::Path) {
        if (const llvm::json::Object *fields = value.getAsObject())
          for (const auto &[key, field] : *fields)
            stored[key.str()] = field.getAsString().value_or("");
        return true;
      }));
  return stored;
}

std::string ResultsFile::rivalIn(Heading stored) const {
  Heading own = heading;
  const auto isOthers = [&](const std::string &field) {
    return !stored[field].empty() && stored[field] != own[field] &&
           fs::is_regular_file(pathFrom(folder, stored[field]));
  };
  if (isOthers("source"))
    return stored["source"];
  // With the same output, the flags have merely changed.
  return stored["source"] == own["source"] && stored["flags"] != own["flags"] &&
                 isOthers("output")
             ? stored["output"]
             : "";
}

llvm::Error ResultsFile::save(llvm::ArrayRef<Result> results) const {
  const auto write = [&] {
    return writeOutputFile(path, [&](llvm::raw_ostream &out) {
      printJson(results, out, heading);
    });
  };
  if (isInFolder) {
    const std::error_code failure = fs::create_directories(folder);
    return failure ? llvm::createStringError("cannot write '" + path +
                                             "': " + failure.message())
                   : write();
  }
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
    return write();
  const FolderLock lock(folder);
  if (const std::string rival = rivalIn(storedHeading()); !rival.empty())
    return llvm::createStringError(
        "cannot write '" + path + "': it holds the results for '" + rival +
        "'; remove it, or give 'json' a folder, which gets a file for each "
        "compile");
  return write();
}

llvm::Error ResultsFile::remove() const {
  const FolderLock lock(folder);
  const Heading stored = storedHeading();
  return stored.contains("results") && rivalIn(stored).empty()
             ? removeOutputFile(path)
             : llvm::Error::success();
}

} // namespace pathverify
