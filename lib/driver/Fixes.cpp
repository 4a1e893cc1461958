#include "driver/Fixes.h"

#include "driver/FixSections.h"
#include "verdict/Analyses.h"
#include "verdict/VerifyProperty.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/TimeProfiler.h"
#include <fmt/format.h>
#include <set>

namespace pathverify {
namespace {

/// Each try lowers the file's declarations again.
constexpr size_t MaxTriesInTurn = 4, MaxTriesInFile = 48;

/// One defect, however many roots reach it.
struct Fault {
  std::string property;
  Position position;
  std::string object;

  auto operator<=>(const Fault &) const = default;
};

Fault faultOf(const Result &result, const Violation &violation) {
  return {result.property, violation.position, violation.forgotten.object};
}

using Faults = std::map<Fault, const Violation *>;
using Places = std::vector<std::pair<Fault, const clang::Stmt *>>;

/// One release in one place, for the model and for the text.
struct Edit {
  /// The one whose warning offers it.
  Fault fault;
  Repetition repetition;
  std::vector<Insertion> insertions;
  /// The same under a test of the handle, if the repetition has one.
  std::vector<Insertion> testedInsertions;
};

using Mending = std::vector<Edit>;

/// The faults that one opener leads to.
struct Leak {
  Faults faults;
  /// The likeliest first.
  std::vector<Mending> mendings;

  const std::string &property() const { return faults.begin()->first.property; }
};

/// Whether one of the `exits` comes between the opener and the section's last
/// release, and has none.
bool skipsAny(const Placement &section, const clang::Stmt &opener,
              const Places &exits) {
  return llvm::any_of(
      llvm::make_second_range(exits), [&](const clang::Stmt *exit) {
        return exit && opener.getEndLoc() < exit->getBeginLoc() &&
               exit->getBeginLoc() < section.back()->getEndLoc() &&
               !llvm::is_contained(section, exit);
      });
}

/// One release may mend several properties, as one that also enables interrupts
/// does. Only one warning offers it, so that it is not written twice.
std::vector<const Edit *> editsOf(llvm::ArrayRef<Leak> leaks, size_t turn) {
  std::vector<const Edit *> edits;
  std::set<Insertion> written;
  for (const Leak &leak : leaks)
    for (const Edit &edit :
         leak.mendings[std::min(turn, leak.mendings.size() - 1)])
      if (written.insert(edit.insertions.front()).second)
        edits.push_back(&edit);
  return edits;
}

class Mender {
public:
  Mender(clang::ASTContext &context, clang::Preprocessor &preprocessor,
         const MacroLog &macros, const RuleSet &rules, const Options &options)
      : context(context), preprocessor(preprocessor), macros(macros),
        rules(rules), options(options) {}

  void mend(std::vector<Result> &results) {
    const auto byFunction = gather(results);
    if (byFunction.empty())
      return;
    const auto unmended = extract(context, preprocessor, macros, rules);
    SummaryTable summaries;
    Analyses analyses(unmended->program(), rules, options, summaries);
    for (const auto &[function, faults] : byFunction)
      if (triesLeft > 0)
        mendFunction(FixSites(*function), faults, analyses);
    // The first extraction has the same errors.
    llvm::consumeError(unmended->takeErrors());
    for (Result &result : results)
      for (Violation &violation : result.violations)
        if (const auto fix = fixes.find(faultOf(result, violation));
            fix != fixes.end())
          violation.fix = fix->second;
  }

private:
  llvm::MapVector<const clang::FunctionDecl *, Faults>
  gather(const std::vector<Result> &results) {
    llvm::MapVector<const clang::FunctionDecl *, Faults> byFunction;
    std::map<Position, const clang::FunctionDecl *> functions;
    for (const Result &result : results)
      for (const Violation &violation : result.violations) {
        known.emplace(result.property, violation.position);
        rootsReaching[violation.position].insert(result.position);
        if (violation.suppressed || violation.forgotten.object.empty() ||
            functions.size() == MaxTriesInFile)
          continue;
        if (functions.empty())
          definitions = definitionsIn(context);
        const auto [found, isNew] = functions.try_emplace(violation.position);
        if (isNew)
          found->second = functionAt(violation.position, definitions);
        if (found->second)
          byFunction[found->second].emplace(faultOf(result, violation),
                                            &violation);
      }
    return byFunction;
  }

  void mendFunction(const FixSites &sites, const Faults &faults,
                    Analyses &analyses) {
    std::vector<Leak> leaks;
    std::set<std::string> properties;
    for (auto &[key, related] : byOpener(sites, faults)) {
      const auto analysis = llvm::find_if(analyses.all, [&](Analysis &each) {
        return each.property.name == related.begin()->first.property;
      });
      if (analysis == analyses.all.end())
        continue;
      std::vector<Mending> mendings = mendingsOf(
          sites, related, std::get<const clang::Stmt *>(key), *analysis);
      if (!mendings.empty())
        properties.insert(
            leaks.emplace_back(std::move(related), std::move(mendings))
                .property());
    }
    if (mendTogether(sites.function, leaks) || properties.size() < 2)
      return;
    // Only one, since fix-its that were not tried together may not suit.
    for (const std::string &property : properties) {
      std::vector<Leak> some = leaks;
      llvm::erase_if(
          some, [&](const Leak &leak) { return leak.property() != property; });
      if (mendTogether(sites.function, some))
        return;
    }
  }

  /// By the property, the object and the call in this function that opens it,
  /// if there is one.
  using Opening = std::tuple<std::string, std::string, const clang::Stmt *>;

  static llvm::MapVector<Opening, Faults, std::map<Opening, unsigned>>
  byOpener(const FixSites &sites, const Faults &faults) {
    llvm::MapVector<Opening, Faults, std::map<Opening, unsigned>> groups;
    for (const auto &[fault, violation] : faults) {
      const clang::Stmt *opener = nullptr;
      for (const Position &position : violation->forgotten.openers)
        opener = opener ? opener : sites.callAt(position);
      groups[{fault.property, fault.object, opener}].emplace(fault, violation);
    }
    return groups;
  }

  /// Empty unless the release can be written at all of them.
  Mending mendingAt(const Places &places, const ReleaseText &release,
                    llvm::StringRef handle,
                    const std::optional<HandleTest> &test,
                    const FixSites &sites) const {
    const std::string plain = release.text + ";";
    const std::string tested =
        test ? fmt::format("if ({}) {{ {} }}", test->text, plain) : plain;
    Mending mending;
    for (const auto &[fault, exit] : places) {
      // Closing a caller's handle too would verify, under another contract.
      if (!exit || (!handle.empty() && (sites.isLentPast(*exit, handle) ||
                                        sites.mayBeBorrowed(*exit, handle))))
        return {};
      auto repetition = repetitionAt(*exit, release, sites, preprocessor);
      std::vector<Insertion> insertions = sites.insertionsOf(plain, *exit);
      if (!repetition || insertions.empty())
        return {};
      repetition->test = test ? test->condition : nullptr;
      mending.push_back({fault, std::move(*repetition), std::move(insertions),
                         sites.insertionsOf(tested, *exit)});
    }
    return mending;
  }

  /// For each spelling the faulty exits, which are as late as can be, and then
  /// the opener's sections.
  std::vector<Mending> mendingsOf(const FixSites &sites, const Faults &faults,
                                  const clang::Stmt *opener,
                                  Analysis &analysis) const {
    Places exits;
    for (const auto &[fault, violation] : faults)
      if (!violation->forgotten.isInTheWay)
        exits.emplace_back(fault, sites.exitAt(fault.position));
    const auto &[first, violation] = *faults.begin();
    const llvm::StringRef object = nameOfForgotten(*violation);
    std::vector<Mending> mendings;
    std::set<std::pair<std::string, Places>> seen;
    for (const ReleaseText &release :
         spellingsFor(sites, *violation, opener, analysis, definitions)) {
      std::vector<Places> choices{exits};
      if (opener)
        for (const Placement &section :
             sectionsOf(sites, *opener, release, object, analysis))
          if (!skipsAny(section, *opener, exits)) {
            Places &places = choices.emplace_back();
            for (const clang::Stmt *exit : section)
              places.emplace_back(first, exit);
          }
      const llvm::StringRef handle = analysis.hasHandles ? object : "";
      const auto test =
          handle.empty() ? std::nullopt : handleTestFor(release, handle, sites);
      for (const Places &places : choices) {
        Mending mending = mendingAt(places, release, handle, test, sites);
        if (mending.empty() || !seen.emplace(release.text, places).second)
          continue;
        mendings.push_back(mending);
        // The first test would turn each use before it into a warning, and
        // some rules allow for a handle of -1.
        if (test && (!test->handle->getType()->isPointerType() ||
                     sites.isNeverTested(*test->handle)))
          mendings.push_back(
              mendingAt(places, release, handle, std::nullopt, sites));
      }
      if (mendings.size() >= MaxTriesInTurn)
        break;
    }
    return mendings;
  }

  /// All faults of a property have to go at once, or it would not be verified.
  bool mendTogether(const clang::FunctionDecl &function,
                    llvm::ArrayRef<Leak> leaks) {
    size_t tries = 0;
    std::set<std::string> properties;
    std::set<Position> roots;
    for (const Leak &leak : leaks) {
      tries = std::max(tries, std::min(leak.mendings.size(), MaxTriesInTurn));
      properties.insert(leak.property());
      for (const Fault &fault : llvm::make_first_range(leak.faults))
        llvm::set_union(roots, rootsReaching[fault.position]);
    }
    for (size_t turn = 0; turn < tries && triesLeft > 0; ++turn) {
      --triesLeft;
      const std::vector<const Edit *> edits = editsOf(leaks, turn);
      Amendment amendment{&function};
      for (const Edit *edit : edits)
        amendment.repetitions.push_back(edit->repetition);
      if (!verifies(amendment, properties, roots))
        continue;
      const bool isTested = mayMeetFailure(std::move(amendment), properties);
      for (const Edit *edit : edits)
        llvm::append_range(fixes[edit->fault], isTested ? edit->testedInsertions
                                                        : edit->insertions);
      return true;
    }
    return false;
  }

  /// An event on the result of a failed opener may break no rule, but the call
  /// may crash or overwrite `errno`.
  bool mayMeetFailure(Amendment amendment,
                      const std::set<std::string> &properties) const {
    bool hasTests = false;
    for (Repetition &repetition : amendment.repetitions) {
      repetition.needsTestToPass = true;
      hasTests |= repetition.test != nullptr;
    }
    return hasTests && !verifies(amendment, properties, std::nullopt);
  }

  /// The `roots` are its callers, which may not suit it once it is mended.
  /// Without them, only the proof is sought.
  bool verifies(const Amendment &amendment,
                const std::set<std::string> &properties,
                const std::optional<std::set<Position>> &roots) const {
    const auto extraction =
        extractAmended(context, preprocessor, macros, rules, amendment);
    Program &program = extraction->program();
    llvm::BitVector own(program.roots.size());
    own.set(extraction->amendedRoot());
    llvm::BitVector callers(program.roots.size());
    for (const auto [index, root] : llvm::enumerate(program.roots))
      callers[index] = !own[index] && roots &&
                       roots->contains(program.source().position(
                           program[root.function].span));

    SummaryTable summaries;
    Analyses analyses(program, rules, options, summaries);
    const auto isProved = [&](Analysis &analysis) {
      if (!properties.contains(analysis.property.name))
        return true;
      const Results results = judgeRoots(analysis, own);
      return !results.empty() &&
             results.begin()->second.verdict == Verdict::Verified;
    };
    const auto staysQuiet = [&](Analysis &analysis) {
      // A release nests no locks, and their order is a matter of the whole
      // file.
      if (analysis.property.isAcyclic)
        return true;
      const bool isFaulty = properties.contains(analysis.property.name);
      for (const auto &[key, result] :
           judgeRoots(analysis, isFaulty ? callers : own))
        for (const Violation &violation : result.violations)
          if (!known.contains({analysis.property.name, violation.position}))
            return false;
      return true;
    };
    const bool isMended = llvm::all_of(analyses.all, isProved) &&
                          (!roots || llvm::all_of(analyses.all, staysQuiet));
    llvm::consumeError(extraction->takeErrors());
    return isMended;
  }

  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  const MacroLog &macros;
  const RuleSet &rules;
  const Options &options;
  std::vector<const clang::FunctionDecl *> definitions;
  std::set<std::pair<std::string, Position>> known;
  std::map<Fault, std::vector<Insertion>> fixes;
  std::map<Position, std::set<Position>> rootsReaching;
  size_t triesLeft = MaxTriesInFile;
};

} // namespace

void offerFixes(clang::ASTContext &context, clang::Preprocessor &preprocessor,
                const MacroLog &macros, const RuleSet &rules, Options options,
                std::vector<Result> &results) {
  const llvm::TimeTraceScope scope("pathverify fix");
  options.reportsProofs = true;
  Mender(context, preprocessor, macros, rules, options).mend(results);
}

} // namespace pathverify
