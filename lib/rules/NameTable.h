#pragma once

#include "llvm/ADT/StringMap.h"
#include <optional>
#include <string>
#include <vector>

namespace pathverify {

/// Numbers names in the order in which they first appear.
class NameTable {
public:
  unsigned add(llvm::StringRef name) {
    const auto [entry, isNew] = numbers.try_emplace(name, ordered.size());
    if (isNew)
      ordered.push_back(name.str());
    return entry->second;
  }

  std::optional<unsigned> find(llvm::StringRef name) const {
    const auto entry = numbers.find(name);
    return entry == numbers.end() ? std::nullopt : std::optional(entry->second);
  }

  const std::vector<std::string> &names() const { return ordered; }
  unsigned size() const { return ordered.size(); }

private:
  llvm::StringMap<unsigned> numbers;
  std::vector<std::string> ordered;
};

} // namespace pathverify
