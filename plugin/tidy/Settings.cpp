#include "Settings.h"
#include "report/Wording.h"
#include "rules/Glob.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <map>

namespace pathverify {
namespace {

/// Other checks capitalise their options, so case does not matter.
std::map<std::string, std::string> ownOptions(const CheckOptions &given) {
  std::map<std::string, std::string> own;
  for (const auto &[key, value] : given)
    if (auto [check, name] = key.split('.'); check == TidyCheckName)
      own[name.lower()] = value.Value;
  return own;
}

/// A check is not told which `.clang-tidy` gave an option, so a relative path
/// is looked for where that file is: in the folders above the source.
std::string findAbove(llvm::StringRef source, const std::string &path,
                      llvm::vfs::FileSystem &files) {
  if (llvm::sys::path::is_absolute(path))
    return path;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(source);
       !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    llvm::SmallString<256> candidate(folder);
    llvm::sys::path::append(candidate, path);
    if (files.exists(candidate))
      return candidate.str().str();
  }
  return path;
}

llvm::SmallVector<llvm::StringRef> entriesOf(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> entries;
  llvm::SplitString(list, entries, ",; \t\r\n");
  return entries;
}

} // namespace

llvm::Expected<std::vector<std::string>>
settingsFrom(const CheckOptions &given, llvm::StringRef source,
             llvm::vfs::FileSystem &files) {
  std::vector<std::string> settings;
  for (const auto &[name, value] : ownOptions(given)) {
    if (!llvm::is_contained(TidyOptionNames, llvm::StringRef(name)))
      return llvm::createStringError(
          "unknown option '" + TidyCheckName + "." + name +
          "'; the options are " +
          llvm::join(llvm::ArrayRef(TidyOptionNames), ", "));
    if (name == "disable" || name == "no-error")
      for (const llvm::StringRef glob : entriesOf(value))
        settings.push_back(name + "=" + glob.str());
    else if (!value.empty())
      settings.push_back(
          name + "=" +
          (name == "rules" ? findAbove(source, value, files) : value));
  }
  return settings;
}

bool listTakesIn(llvm::StringRef globs, llvm::StringRef property) {
  bool isIn = false;
  for (llvm::StringRef glob : entriesOf(globs)) {
    const bool isNegative = glob.consume_front("-");
    if (globMatchesName(glob, TidyCheckName) ||
        globMatchesName(glob, checkName(property)))
      isIn = !isNegative;
  }
  return isIn;
}

void listOptions(const CheckOptions &given, CheckOptions &all) {
  std::map<std::string, std::string> own = ownOptions(given);
  for (llvm::StringRef name : TidyOptionNames)
    all[(TidyCheckName + "." + name).str()] = llvm::StringRef(own[name.str()]);
}

} // namespace pathverify
