// Rules that are well formed, but do not say what their writer meant. A name is
// right if any file of the project has it.
#pragma once

#include "advice/Vocabulary.h"
#include "report/Messages.h"
#include "rules/PatternUse.h"
#include "rules/RuleSet.h"
#include <map>
#include <set>

namespace pathverify {

class Lint {
public:
  /// What one file shows. `folder` is where it is compiled.
  void add(const RuleSet &rules, const Vocabulary &vocabulary,
           llvm::ArrayRef<PatternUse> uses, llvm::StringRef folder);
  /// The same for the `entry` rules alone.
  void addEntries(const RuleSet &rules, const Vocabulary &vocabulary,
                  llvm::StringRef folder);
  /// Files that are part of the project, whether they compile or not.
  void addFiles(llvm::ArrayRef<std::string> paths);

  /// In the order of their places, whose files have absolute paths.
  std::vector<Note> problems() const;

private:
  /// How near one file comes to what a rule names. The least counts.
  struct Standing {
    enum Kind : uint8_t { Found, Uncalled, Misfit, Unknown };
    Kind kind = Found;
    unsigned distance = 0;
    std::string problem;
    auto operator<=>(const Standing &) const = default;
  };

  static Standing standingOf(const CallPattern &pattern,
                             const Vocabulary &vocabulary);
  template <class Names>
  static Standing standingAmong(const NamePattern &name, const Names &names,
                                llvm::StringRef noun);
  void note(const NamePattern &name, llvm::StringRef folder, Standing standing);
  void addProtocol(const Protocol &protocol, const Vocabulary &vocabulary,
                   llvm::StringRef folder);
  void addOverlaps(const Protocol &protocol, const Vocabulary &vocabulary,
                   llvm::StringRef folder);

  using Place = std::pair<Position, std::string>;
  std::map<Place, Standing> standings;
  std::set<Place> overlaps;
  std::set<std::string> files;
  /// With their globs.
  std::set<Place> exclusions;
};

} // namespace pathverify
