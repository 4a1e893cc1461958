#include "rules/RuleSet.h"

#include "rules/Glob.h"
#include "rules/Origin.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace pathverify {

bool Condition::contains(
    llvm::function_ref<bool(const Condition &)> isWanted) const {
  return isWanted(*this) ||
         llvm::any_of(operands, [&](const Condition &operand) {
           return operand.contains(isWanted);
         });
}

bool Condition::mentions(llvm::StringRef wanted) const {
  return contains([&](const Condition &part) { return part.name == wanted; });
}

bool NamePattern::matches(llvm::StringRef qualifiedName) const {
  if (!isGlob)
    return qualifiedName == text;
  // Each glob is tried on each name of a file, and most fail at once.
  if (llvm::isAlpha(text.front()) && !qualifiedName.starts_with(text.front()))
    return false;
  const auto matches = [&](llvm::StringRef glob) {
    return globMatchesName(glob, qualifiedName);
  };
  const auto [wanted, leftOut] = llvm::StringRef(text).split(" !");
  return matches(wanted) && llvm::none_of(llvm::split(leftOut, " !"), matches);
}

bool Protocol::hasPattern(
    llvm::function_ref<bool(const CallPattern &)> isWanted) const {
  return llvm::any_of(events, [&](const Event &event) {
    return llvm::any_of(event.patterns, isWanted);
  });
}

bool Protocol::mayAllowLess() const {
  return !variants.empty() && !isFromPack(position);
}

bool Protocol::matchesTexts() const {
  return hasPattern([](const CallPattern &pattern) {
    return llvm::any_of(pattern.arguments, [](const ArgumentPattern &each) {
      return each.kind == ArgumentPattern::Text;
    });
  });
}

int32_t Interrupt::number() const {
  return static_cast<int32_t>(llvm::xxh3_64bits(handler.text) & INT32_MAX);
}

void RuleSet::switchOff(llvm::function_ref<bool(const Protocol &)> isOff) {
  llvm::StringSet<> kept{""};
  for (const Protocol &protocol : protocols)
    if (!isOff(protocol))
      kept.insert(protocol.name);
  const auto goes = [&](const Protocol &protocol) {
    return !kept.contains(protocol.name) || !kept.contains(protocol.needs);
  };
  llvm::copy_if(protocols, std::back_inserter(disabled), goes);
  llvm::erase_if(protocols, goes);
}

bool RuleSet::excludes(llvm::StringRef absolutePath) const {
  llvm::SmallString<256> path(absolutePath);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return llvm::any_of(exclusions, [&](const NamePattern &exclusion) {
    return globMatchesPath(exclusion.text, path);
  });
}

} // namespace pathverify
