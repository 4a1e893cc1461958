#include "rules/Options.h"

#include "rules/Glob.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

namespace pathverify {

static std::optional<bool> parseFlag(llvm::StringRef value) {
  if (value.equals_insensitive("true") || value == "1")
    return true;
  if (value.equals_insensitive("false") || value == "0")
    return false;
  return std::nullopt;
}

static std::optional<std::string> parsePath(llvm::StringRef value) {
  return value.empty() ? std::nullopt : std::optional(value.str());
}

static std::optional<Options::Method> parseMethod(llvm::StringRef value) {
  return llvm::StringSwitch<std::optional<Options::Method>>(value)
      .Case("auto", Options::Method::Auto)
      .Case("propagate", Options::Method::Propagate)
      .Case("paths", Options::Method::Paths)
      .Case("test", Options::Method::Test)
      .Default(std::nullopt);
}

static std::optional<bool> parseConstraints(llvm::StringRef value) {
  if (value != "auto" && value != "none")
    return std::nullopt;
  return value == "auto";
}

static std::optional<unsigned> parsePositive(llvm::StringRef value) {
  unsigned budget = 0;
  if (value.getAsInteger(10, budget) || budget == 0)
    return std::nullopt;
  return budget;
}

llvm::Error Options::set(llvm::StringRef setting) {
  const llvm::StringRef name = setting.split('=').first;
  const llvm::StringRef value = setting.split('=').second;
  const auto assign = [&](auto &option, const auto &parsed,
                          llvm::StringRef expected) -> llvm::Error {
    if (!parsed)
      return llvm::createStringError(
          "option '" + name + "' takes " + expected +
          (value.empty() ? "" : ", not '" + value.str() + "'"));
    option = *parsed;
    return llvm::Error::success();
  };

  if (name == "disable" ||
      (name == "no-error" && name != setting && !parseFlag(value))) {
    if (value.empty() || value.contains(','))
      return llvm::createStringError(
          "option '" + name +
          "' takes one property or glob; repeat it for more");
    (name == "disable" ? disabled : spared).push_back(value.str());
    return llvm::Error::success();
  }
  if (bool *flag = llvm::StringSwitch<bool *>(name)
                       .Case("remarks", &remarks)
                       .Case("strict", &strict)
                       .Case("no-error", &noError)
                       .Case("embed", &embed)
                       .Default(nullptr))
    return assign(*flag, parseFlag(name == setting ? "true" : value),
                  "'true', 'false' or no value");
  if (name == "rules")
    return assign(rulesFile, parsePath(value), "a file name");
  if (name == "json")
    return assign(jsonPath, parsePath(value), "a file or folder name");
  if (name == "method")
    return assign(method, parseMethod(value),
                  "'auto', 'propagate', 'paths' or 'test'");
  if (name == "constraints")
    return assign(variableConstraints, parseConstraints(value),
                  "'auto' or 'none'");
  if (name == "budget")
    return assign(budget, parsePositive(value),
                  "a number from 1 to 4294967295");
  if (name == "loops")
    return assign(loops, parsePositive(value), "a number from 1 to 4294967295");
  return llvm::createStringError(
      "unknown option '" + name +
      "'; the options are rules, remarks, strict, disable, no-error, "
      "method, constraints, json, embed, budget and loops");
}

static bool anyMatches(llvm::ArrayRef<std::string> globs,
                       llvm::StringRef property) {
  return llvm::any_of(globs, [&](const std::string &glob) {
    return globMatchesName(glob, property);
  });
}

bool Options::disables(llvm::StringRef property) const {
  return anyMatches(disabled, property);
}

bool Options::spares(llvm::StringRef property) const {
  return anyMatches(spared, property);
}

} // namespace pathverify
