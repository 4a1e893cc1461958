#include "CompilationDatabase.h"
#include "CurrentFolder.h"
#include "report/FileNames.h"
#include "report/JsonFile.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pathverify {

namespace json = llvm::json;

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

/// Clang splits commands only as it reads a database, and it refuses a whole
/// one for a field that it does not know. So it gets an entry at a time.
static std::vector<std::string> splitCommand(std::string command) {
  namespace tooling = clang::tooling;
  // To Clang, only a space parts two words.
  std::ranges::replace_if(command, llvm::isSpace, ' ');
  std::string text, error;
  llvm::raw_string_ostream(text) << json::Value(json::Array{json::Object{
      {"directory", "/"}, {"file", "file"}, {"command", std::move(command)}}});
  const auto database = tooling::JSONCompilationDatabase::loadFromBuffer(
      text, error, tooling::JSONCommandLineSyntax::Gnu);
  return database ? database->getAllCompileCommands().front().CommandLine
                  : std::vector<std::string>();
}

static bool fromJSON(const json::Value &value, CompileCommand &entry,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::optional<std::string> command;
  if (!fields || !fields.map("directory", entry.folder) ||
      !fields.map("file", entry.source) ||
      !fields.mapOptional("arguments", entry.words) ||
      !fields.mapOptional("command", command))
    return false;
  if (!entry.words.empty())
    return true;
  if (!command) {
    path.report("expected 'command' or 'arguments'");
    return false;
  }
  entry.words = splitCommand(*command);
  // Ninja lists its phony targets with an empty command.
  if (entry.words.empty())
    entry.words.emplace_back();
  return true;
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
