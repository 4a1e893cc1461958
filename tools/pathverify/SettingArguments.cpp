#include "SettingArguments.h"
#include "CurrentFolder.h"
#include "driver/Check.h"
#include "report/FileNames.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {
namespace {

namespace cl = llvm::cl;

struct Setting {
  llvm::StringRef name;
  /// Empty for a switch.
  llvm::StringRef value;
  llvm::StringRef help;
  bool mayBeBare = value.empty();
};

constexpr Setting Settings[] = {
    {"rules", "file", "Read this file instead of any .pathverify"},
    {"remarks", "", "Show every verdict"},
    {"strict", "", "Warn about all that is not proved"},
    {"disable", "glob", "Turn off the matching properties"},
    {"no-error", "glob", "Let their warnings leave the exit status 0", true},
    {"method", "name", "auto, propagate, paths or test"},
    {"constraints", "kind", "auto, or none to track no variables"},
    {"budget", "N", "The most steps for one function"},
    {"loops", "N", "The most turns of loops on a tested path"},
};

/// Says once, before any file is parsed, what each of them would say.
llvm::Expected<std::string> findRuleFile(llvm::StringRef name) {
  const std::string path = pathFrom(currentFolder(), name);
  if (const std::error_code failure =
          llvm::sys::fs::access(path, llvm::sys::fs::AccessMode::Exist))
    return llvm::createStringError("cannot read the rules in '" + name +
                                   "': " + failure.message());
  return path;
}

} // namespace

SettingArguments::SettingArguments(cl::SubCommand &command,
                                   llvm::StringRef redefined) {
  for (const auto &[name, value, help, mayBeBare] : Settings)
    if (name != redefined)
      options.emplace_back(
          name, cl::desc(help), cl::value_desc(value.empty() ? "bool" : value),
          mayBeBare ? cl::ValueOptional : cl::ValueRequired, cl::sub(command));
}

llvm::Expected<std::vector<std::string>> SettingArguments::settings() const {
  std::vector<std::string> settings;
  for (const cl::list<std::string> &option : options)
    for (std::string value : option) {
      if (option.ArgStr == "rules" && !value.empty())
        if (llvm::Error error = findRuleFile(value).moveInto(value))
          return error;
      settings.push_back(option.ArgStr.str() +
                         (value.empty() ? "" : "=" + value));
    }
  Options checked;
  if (llvm::Error error = applySettings(settings, checked))
    return error;
  return settings;
}

} // namespace pathverify
