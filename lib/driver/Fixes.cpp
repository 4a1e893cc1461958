#include "driver/Fixes.h"

#include "driver/FixSites.h"
#include "verdict/Verify.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

namespace pathverify {
namespace {

/// Each try lowers the file's declarations again.
constexpr size_t MaxTriesInFunction = 3, MaxTriesInFile = 48;

/// One defect, however many roots reach it.
using Fault = std::tuple<std::string, Position, std::string>;

Fault faultOf(const Result &result, const Violation &violation) {
  return {result.property, violation.position, violation.forgotten.object};
}

class Mender {
public:
  Mender(clang::ASTContext &context, clang::Preprocessor &preprocessor,
         const MacroLog &macros, const RuleSet &rules, const Options &options)
      : context(context), preprocessor(preprocessor), macros(macros),
        rules(rules), options(options) {}

  void mend(std::vector<Result> &results) {
    llvm::MapVector<const clang::FunctionDecl *, Faults> byFunction;
    std::map<Position, const clang::FunctionDecl *> functions;
    for (const Result &result : results)
      for (const Violation &violation : result.violations) {
        known.emplace(result.property, violation.position);
        rootsReaching[violation.position].insert(result.position);
        if (violation.suppressed || violation.forgotten.object.empty() ||
            functions.size() == MaxTriesInFile)
          continue;
        const auto [found, isNew] = functions.try_emplace(violation.position);
        if (isNew)
          found->second = functionAt(violation.position, context);
        if (found->second)
          byFunction[found->second].emplace(faultOf(result, violation),
                                            &violation);
      }
    for (const auto &[function, faults] : byFunction)
      mendFunction(*function, faults);
    for (Result &result : results)
      for (Violation &violation : result.violations)
        if (const auto fix = fixes.find(faultOf(result, violation));
            fix != fixes.end())
          violation.fix = fix->second;
  }

private:
  using Faults = std::map<Fault, const Violation *>;

  /// All its faults have to go at once, or it would not be verified.
  void mendFunction(const clang::FunctionDecl &function, const Faults &faults) {
    const FixSites sites(function);
    std::map<Fault, std::vector<Mending>> choices;
    size_t tries = 0;
    for (const auto &[fault, violation] : faults)
      if (std::vector<Mending> ways = sites.mendingsOf(*violation);
          !ways.empty()) {
        tries = std::max(tries, std::min(ways.size(), MaxTriesInFunction));
        choices.emplace(fault, std::move(ways));
      }
    for (size_t turn = 0; turn < tries && triesLeft > 0; ++turn, --triesLeft) {
      const auto choiceAmong = [&](llvm::ArrayRef<Mending> ways) {
        return &ways[std::min(turn, ways.size() - 1)];
      };
      Amendment amendment{&function};
      std::set<std::string> properties;
      std::set<Position> roots;
      // One release may mend several properties, as one that also enables
      // interrupts does.
      std::set<std::pair<const clang::Stmt *, std::string>> written;
      for (const auto &[fault, ways] : choices) {
        const Mending &mending = *choiceAmong(ways);
        properties.insert(std::get<0>(fault));
        llvm::set_union(roots, rootsReaching[std::get<1>(fault)]);
        if (written
                .emplace(mending.repetition.place,
                         mending.insertions.front().text)
                .second)
          amendment.repetitions.push_back(mending.repetition);
      }
      if (!verifies(amendment, properties, roots))
        continue;
      for (const auto &[fault, ways] : choices)
        fixes.emplace(fault, choiceAmong(ways)->insertions);
      return;
    }
  }

  /// The `roots` are its callers, which may not suit it once it is mended.
  bool verifies(const Amendment &amendment,
                const std::set<std::string> &properties,
                const std::set<Position> &roots) const {
    const auto extraction =
        extractAmended(context, preprocessor, macros, rules, amendment);
    Program &program = extraction->program();
    llvm::BitVector own(program.roots.size());
    own.set(extraction->amendedRoot());
    llvm::BitVector callers(program.roots.size());
    for (const auto [index, root] : llvm::enumerate(program.roots))
      callers[index] = !own[index] && roots.contains(program.source().position(
                                          program[root.function].span));
    size_t verified = 0;

    const auto staysQuiet = [&](const llvm::BitVector &wanted, bool areFaulty) {
      Options some = options;
      // A release nests no locks, and their order is a matter of the whole
      // file.
      for (const Protocol &protocol : rules.protocols)
        if (protocol.isAcyclic ||
            properties.contains(protocol.name) != areFaulty)
          some.disabled.push_back(protocol.name);
      const Results results = verify(program, rules, some, wanted);
      return llvm::all_of(
          llvm::make_second_range(results), [&](const Result &result) {
            verified += result.verdict == Verdict::Verified ? 1 : 0;

            return llvm::all_of(
                result.violations, [&](const Violation &violation) {
                  return known.contains({result.property, violation.position});
                });
          });
    };
    const bool isMended = staysQuiet(own, true) &&
                          verified == properties.size() &&
                          staysQuiet(callers, true) && staysQuiet(own, false);
    // The first extraction has the same errors.
    llvm::consumeError(extraction->takeErrors());
    return isMended;
  }

  clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  const MacroLog &macros;
  const RuleSet &rules;
  const Options &options;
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
