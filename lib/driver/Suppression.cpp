#include "driver/Suppression.h"
#include "driver/Locations.h"
#include "driver/Silencing.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

using llvm::StringRef;

namespace {

class Comments {
public:
  explicit Comments(const clang::SourceManager &sources) : sources(sources) {}

  /// The comment may stand in a macro's definition or at any of its uses.
  bool silence(clang::SourceLocation location, StringRef property) {
    while (location.isValid()) {
      auto [file, offset] = sources.getDecomposedSpellingLoc(location);
      const StringRef text = sources.getBufferDataOrNone(file).value_or("");
      const auto [known, isNew] = hasDirectives.try_emplace(file);
      if (isNew)
        known->second = !silencingComments(text).empty();
      if (known->second && isSilenced(text, offset, property))
        return true;
      if (!location.isMacroID())
        break;
      location = sources.getImmediateExpansionRange(location).getBegin();
    }
    return false;
  }

private:
  const clang::SourceManager &sources;
  /// Most files have none, and some are huge.
  llvm::DenseMap<clang::FileID, bool> hasDirectives;
};

auto exclusionTest(const RuleSet &rules, clang::SourceManager &sources) {
  return [&rules, &sources](const Position &position) {
    return !rules.exclusions.empty() &&
           rules.excludes(absolutePath(position.file, sources));
  };
}

} // namespace

llvm::BitVector includedRoots(Program &program, const RuleSet &rules,
                              clang::SourceManager &sources) {
  return rules.exclusions.empty()
             ? llvm::BitVector(program.roots.size(), true)
             : includedRoots(program, exclusionTest(rules, sources));
}

llvm::BitVector
includedRoots(Program &program,
              llvm::function_ref<bool(const Position &)> isExcluded) {
  llvm::BitVector included;
  for (const Root &root : program.roots)
    included.push_back(
        !isExcluded(program.source().position(program[root.function].span)));
  return included;
}

void suppress(std::vector<Result> &results, const RuleSet &rules,
              clang::SourceManager &sources) {
  Comments comments(sources);
  suppress(results, exclusionTest(rules, sources),
           [&](const Position &position, StringRef property) {
             return comments.silence(locate(position, sources), property);
           });
}

void suppress(
    std::vector<Result> &results,
    llvm::function_ref<bool(const Position &)> isExcluded,
    llvm::function_ref<bool(const Position &, StringRef property)> hasComment) {
  for (Result &result : results) {
    auto isHidden = [&](const Position &position) {
      return isExcluded(position) || hasComment(position, result.property);
    };
    std::erase_if(result.sites, [&](const SiteVerdict &site) {
      return isExcluded(site.position);
    });
    for (Violation &violation : result.violations)
      violation.suppressed = isHidden(violation.position);
    if (!result.violations.empty())
      result.suppressed =
          llvm::all_of(result.violations, [](const Violation &violation) {
            return violation.suppressed;
          });
    else if (result.verdict != Verdict::Verified)
      result.suppressed = isHidden(result.position);
  }
}

} // namespace pathverify
