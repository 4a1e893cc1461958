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

} // namespace

void suppress(std::vector<Result> &results, const RuleSet &rules,
              clang::SourceManager &sources) {
  Comments comments(sources);
  suppress(
      results,
      [&](const Position &position) {
        return !rules.exclusions.empty() &&
               rules.excludes(absolutePath(position.file, sources));
      },
      [&](const Position &position, StringRef property) {
        return comments.silence(locate(position, sources), property);
      });
}

void suppress(
    std::vector<Result> &results,
    llvm::function_ref<bool(const Position &)> isExcluded,
    llvm::function_ref<bool(const Position &, StringRef property)> hasComment) {
  llvm::erase_if(results, [&](const Result &result) {
    return isExcluded(result.position);
  });

  for (Result &result : results) {
    auto isHidden = [&](const Position &position) {
      return isExcluded(position) || hasComment(position, result.property);
    };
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
