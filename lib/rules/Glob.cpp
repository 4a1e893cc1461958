#include "rules/Glob.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace pathverify {

static bool classContains(llvm::StringRef members, char c) {
  const bool negated = members.consume_front("!") || members.consume_front("^");
  while (!members.empty()) {
    const bool isRange = members.size() >= 3 && members[1] == '-';
    if (members[0] <= c && c <= members[isRange ? 2 : 0])
      return !negated;
    members = members.drop_front(isRange ? 3 : 1);
  }
  return negated;
}

/// The length of the first element of `glob` if that matches `c`, or else 0.
static size_t matchOne(llvm::StringRef glob, char c) {
  if (glob[0] == '\\' && glob.size() > 1)
    return glob[1] == c ? 2 : 0;
  // An empty class stands for itself, as in `operator[]`.
  if (const size_t end = glob[0] == '[' ? glob.find(']') : 0;
      end > 1 && end != llvm::StringRef::npos)
    return classContains(glob.slice(1, end), c) ? end + 1 : 0;
  return glob[0] == '?' || glob[0] == c ? 1 : 0;
}

bool globMatchesName(llvm::StringRef glob, llvm::StringRef name) {
  // Only the last star ever needs to take more, so nothing is exponential.
  bool hasStar = false;
  llvm::StringRef globAfterStar, nameAfterStar;
  while (!name.empty()) {
    if (glob.consume_front("*")) {
      hasStar = true;
      globAfterStar = glob;
      nameAfterStar = name;
    } else if (const size_t used = glob.empty() ? 0 : matchOne(glob, name[0])) {
      glob = glob.drop_front(used);
      name = name.drop_front();
    } else if (hasStar) {
      glob = globAfterStar;
      name = nameAfterStar = nameAfterStar.drop_front();
    } else {
      return false;
    }
  }
  return glob.ltrim('*').empty();
}

bool globMatchesPath(llvm::StringRef glob, llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef, 16> wanted, components;
  glob.split(wanted, '/', -1, /*KeepEmpty=*/false);
  path.split(components, '/', -1, /*KeepEmpty=*/false);

  // Whether the glob so far matches the first so many components.
  llvm::SmallVector<bool, 16> matched(components.size() + 1);
  matched[0] = true;
  for (const llvm::StringRef part : wanted) {
    if (part == "**") {
      std::fill(llvm::find(matched, true), matched.end(), true);
      continue;
    }
    for (size_t count = components.size(); count > 0; --count)
      matched[count] =
          matched[count - 1] && globMatchesName(part, components[count - 1]);
    matched[0] = false;
  }
  return llvm::is_contained(matched, true);
}

std::string escapeGlob(llvm::StringRef text) {
  std::string glob;
  for (const char c : text) {
    if (llvm::StringRef("*?[\\").contains(c))
      glob += '\\';
    glob += c;
  }
  return glob;
}

} // namespace pathverify
