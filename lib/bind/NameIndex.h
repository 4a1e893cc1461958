#pragma once

#include "bind/MacroExpander.h"
#include "rules/RuleSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace pathverify::binding {

/// Finds what the rules say of a name with one hash look-up, plus the globs.
template <class Entry> class NameIndex {
public:
  explicit NameIndex(clang::Preprocessor &preprocessor)
      : preprocessor(preprocessor) {}

  void add(const NamePattern &name, Entry entry) {
    if (name.isGlob) {
      globs.emplace_back(&name, entry);
      return;
    }
    exact[name.text].push_back(entry);
    if (const auto other = renamedByMacro(name.text, preprocessor))
      exact[*other].push_back(entry);
  }

  auto exactNames() const { return exact.keys(); }
  bool empty() const { return exact.empty() && globs.empty(); }

  llvm::SmallVector<Entry, 2> find(llvm::StringRef qualifiedName) const {
    llvm::SmallVector<Entry, 2> found = exact.lookup(qualifiedName);
    for (const auto &[glob, entry] : globs)
      if (glob->matches(qualifiedName))
        found.push_back(entry);
    return found;
  }

private:
  clang::Preprocessor &preprocessor;
  llvm::StringMap<llvm::SmallVector<Entry, 2>> exact;
  std::vector<std::pair<const NamePattern *, Entry>> globs;
};

} // namespace pathverify::binding
