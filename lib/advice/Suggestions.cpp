#include "advice/Suggestions.h"

#include "bind/InlineRules.h"
#include "driver/Check.h"
#include "driver/Locations.h"
#include "driver/Suppression.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "verdict/Analyses.h"
#include "verdict/VerifyProperty.h"
#include "clang/AST/ASTContext.h"
#include <fmt/format.h>

namespace pathverify {

/// A trial has to tell what the code mostly does, and not to decide all of it.
constexpr unsigned TrialBudget = 20'000;
/// A root is left out if it has more callees with events, or starts a thread.
constexpr size_t MaxTrialCallees = 24;
/// A rule is kept if so many functions keep it for each place that breaks it.
constexpr size_t KeptPerBreak = 3;
constexpr size_t MaxBreaksListed = 3;

llvm::Expected<std::vector<Result>>
tryCandidates(clang::ASTContext &context, clang::Preprocessor &preprocessor,
              const MacroLog &macros, llvm::ArrayRef<std::string> settings,
              llvm::ArrayRef<Candidate> candidates) {
  clang::SourceManager &sources = context.getSourceManager();
  const std::string source = mainFilePath(sources);
  std::vector<InlineRules> texts = findInlineRules(context);
  std::set<std::string> tried;
  for (const Candidate &candidate : candidates)
    if (candidate.property.empty() || candidate.sources.contains(source)) {
      texts.push_back({candidate.text, {source, 1, 1}});
      tried.insert(candidate.property);
    }
  llvm::Expected<RuleSet> rules =
      rulesForPath(source, settings, std::move(texts));
  if (!rules)
    return rules.takeError();
  const auto isOff = [&](const Protocol &protocol) {
    return !protocol.isConstraint && !tried.contains(protocol.name);
  };
  llvm::copy_if(rules->protocols, std::back_inserter(rules->disabled), isOff);
  llvm::erase_if(rules->protocols, isOff);
  const auto extraction = extract(context, preprocessor, macros, *rules);
  llvm::BitVector wanted =
      includedRoots(extraction->program(), *rules, sources);
  wanted.reset(extraction->unusedRoots());
  std::vector<Result> results;
  const Options options{.budget = TrialBudget};
  SummaryTable summaries;
  Analyses analyses(extraction->program(), *rules, options, summaries);
  for (Analysis &analysis : analyses.all) {
    llvm::BitVector near = wanted;
    for (const size_t index : wanted.set_bits()) {
      const FunctionId root = analysis.program.roots[index].function;
      near[index] =
          !analysis.calls.reach(root).startsThread &&
          analysis.calls.calleesWithEvents(root).size() <= MaxTrialCallees;
    }
    for (auto &[key, result] : verifyProperty(analysis, near))
      results.push_back(std::move(result));
  }
  if (llvm::Error error = extraction->takeErrors())
    return error;
  return results;
}

namespace {

struct Suggestion {
  const Candidate *candidate;
  size_t kept = 0, undecided = 0;
  std::vector<const Message *> breaks;

  bool isFollowed() const {
    return candidate->property.empty() || candidate->isExtension ||
           (kept > undecided / 8 && kept >= KeptPerBreak * breaks.size());
  }
  /// Roles and extensions are few, and help all else.
  size_t worth() const {
    return candidate->property.empty() || candidate->isExtension
               ? SIZE_MAX
               : kept / (1 + breaks.size());
  }
};

void printComment(llvm::StringRef text, llvm::raw_ostream &out) {
  // A backslash would carry the comment on to the next line.
  out << "// " << llvm::StringRef(visible(text)).rtrim("\\ ") << '\n';
}

} // namespace

void printSuggestions(llvm::ArrayRef<Candidate> candidates, const Report &trial,
                      llvm::raw_ostream &out) {
  std::multimap<size_t, Suggestion, std::greater<>> all;
  for (const Candidate &candidate : candidates) {
    Suggestion one{&candidate};
    for (const Result &result : trial.results)
      if (result.property == candidate.property) {
        one.kept += result.verdict == Verdict::Verified;
        one.undecided += result.verdict == Verdict::Inconclusive;
      }
    for (const Warning &warning : trial.warnings)
      if (warning.message.property == candidate.property)
        one.breaks.push_back(&warning.message);
    if (one.isFollowed())
      all.emplace(one.worth(), one);
  }
  printComment(all.empty() ? "No rules were found."
                           : "Rules that the code seems to follow. Read each "
                             "one before you keep it.",
               out);
  for (const auto &[worth, one] : all) {
    out << '\n';
    printComment(one.candidate->evidence, out);
    if (!one.candidate->property.empty())
      printComment(fmt::format("Functions that keep it: {}; undecided: {}. "
                               "Places that break it: {}.",
                               one.kept, one.undecided, one.breaks.size()),
                   out);
    for (const Message *message :
         llvm::ArrayRef(one.breaks).take_front(MaxBreaksListed))
      printComment(
          "  " + describePlace(message->position) + ": " + message->text, out);
    out << one.candidate->text;
  }
}

} // namespace pathverify
