#include "CompilationDatabase.h"
#include "CurrentFolder.h"
#include "report/FileNames.h"
#include "report/JsonFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace pathverify {

namespace json = llvm::json;

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

static std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver strings(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, strings, words);
  return {words.begin(), words.end()};
}

static bool fromJSON(const json::Value &value, CompileCommand &entry,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string command;
  if (!fields || !fields.map("directory", entry.folder) ||
      !fields.map("file", entry.source) ||
      !fields.mapOptional("arguments", entry.words) ||
      !fields.mapOptional("command", command))
    return false;
  if (entry.words.empty())
    entry.words = splitCommand(command);
  if (entry.words.empty())
    path.report("expected 'command' or 'arguments'");
  return !entry.words.empty();
}

llvm::Expected<std::vector<CompileCommand>> readDatabase(llvm::StringRef path) {
  llvm::SmallString<256> file(path);
  if (llvm::sys::fs::is_directory(file))
    llvm::sys::path::append(file, DatabaseName);
  std::vector<CompileCommand> commands;
  if (llvm::Error error =
          readJsonFile(file, "compilation database",
                       [&](const json::Value &value, json::Path root) {
                         return json::fromJSON(value, commands, root);
                       }))
    return error;

  // Bear may record the child of a Clang command beside the command itself.
  llvm::erase_if(commands, [](const CompileCommand &command) {
    return llvm::is_contained(command.words, "-cc1");
  });
  const std::string absolute = pathFrom(currentFolder(), file);
  for (CompileCommand &command : commands) {
    command.folder = pathFrom(llvm::sys::path::parent_path(absolute),
                              command.folder.empty() ? "." : command.folder);
    command.source = pathFrom(command.folder, command.source);
  }
  return commands;
}

std::optional<std::string> findDatabase(llvm::StringRef folder) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    for (const llvm::StringRef inner : {".", "build"})
      if (std::string path = pathFrom(pathFrom(folder, inner), DatabaseName);
          llvm::sys::fs::exists(path))
        return path;
  return std::nullopt;
}

} // namespace pathverify
