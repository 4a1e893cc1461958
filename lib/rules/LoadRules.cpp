#include "rules/LoadRules.h"

#include "rules/RuleReader.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <set>

namespace pathverify {

/// The `.pathverify` files that apply to `source`, outermost first.
static llvm::Expected<std::vector<std::string>>
discover(llvm::StringRef source, llvm::vfs::FileSystem &files,
         RuleReader &reader) {
  llvm::SmallString<256> absolute(source);
  if (const std::error_code error = files.makeAbsolute(absolute))
    return llvm::createFileError(source, error);
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);

  std::vector<std::string> found;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(absolute);
       !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    llvm::SmallString<256> path(folder);
    llvm::sys::path::append(path, ".pathverify");
    if (const auto status = files.status(path);
        !status || status->isDirectory())
      continue;
    found.insert(found.begin(), path.str().str());
    llvm::Expected<bool> isRoot = reader.isRoot(path);
    if (!isRoot)
      return isRoot.takeError();
    if (*isRoot)
      break;
  }
  return found;
}

static llvm::Error readFiles(const RuleSources &sources,
                             llvm::vfs::FileSystem &files, RuleReader &reader) {
  if (!sources.rulesFile.empty())
    return reader.readFile(sources.rulesFile);
  if (sources.sourceFile.empty())
    return llvm::Error::success();
  auto paths = discover(sources.sourceFile, files, reader);
  if (!paths)
    return paths.takeError();
  for (const std::string &path : *paths)
    if (llvm::Error error = reader.readFile(path))
      return error;
  return llvm::Error::success();
}

static llvm::Error readDefaultPacks(RuleReader &reader) {
  for (const Pack &pack : builtInPacks())
    if (pack.isDefault)
      if (llvm::Error error = reader.readPack(pack))
        return error;
  return llvm::Error::success();
}

llvm::Expected<RuleSet> loadRules(const RuleSources &sources,
                                  llvm::vfs::FileSystem &files) {
  RuleReader reader(files);
  if (llvm::Error error = readDefaultPacks(reader))
    return error;
  if (llvm::Error error = readFiles(sources, files, reader))
    return error;

  // A header without a guard brings its rules each time it is included.
  std::set<std::tuple<llvm::StringRef, unsigned, llvm::StringRef>> seen;
  for (const auto &[text, start] : sources.inlineRules)
    if (seen.emplace(start.file, start.line, text).second)
      if (llvm::Error error = reader.readText(text, start))
        return error;
  return reader.finish();
}

llvm::Expected<RuleSet> reloadRules(llvm::ArrayRef<RuleText> texts) {
  llvm::vfs::InMemoryFileSystem noFiles;
  RuleReader reader(noFiles);
  if (llvm::Error error = readDefaultPacks(reader))
    return error;
  if (llvm::Error error = reader.replay(texts))
    return error;
  return reader.finish();
}

} // namespace pathverify
