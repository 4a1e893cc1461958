#include "engine/Judge.h"

#include "engine/Assumptions.h"
#include "engine/Contracts.h"
#include "engine/Explain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {

constexpr unsigned MaxRounds = 64;
constexpr size_t MaxObjects = 512;
/// Errors examined in one round; the others wait for the next.
constexpr unsigned MaxErrorsPerRound = 48;

/// Judges the findings that do not depend on a guessed state.
static void judgeCertainties(Cases &cases) {
  const auto isGuessed = [](const Finding &finding) {
    return finding.object.acceptor && finding.object.kind == Object::Outside;
  };
  unsigned examined = 0;
  llvm::DenseSet<std::tuple<FunctionId, NodeId, TermId, VisitId>> shown;
  for (const Finding &finding : cases.run.findings) {
    if (finding.kind == Finding::Outcome || isGuessed(finding))
      continue;
    const bool isDoubtful = !finding.isError() || finding.doubt != Doubt::None;
    const bool isInRoot = finding.function == cases.run.root.function;
    const std::tuple place{finding.function, finding.node,
                           finding.object.identity,
                           isInRoot ? VisitId() : finding.move.from};
    if (shown.contains(place) ||
        (isDoubtful && !cases.judgement.reason.empty()))
      continue;
    if (++examined > MaxErrorsPerRound) {
      cases.leaveOpen("there are too many bad paths to examine", finding);
      return;
    }
    if (!cases.confirm(finding))
      continue;
    shown.insert(place);
    cases.convict(explainError(cases.run, finding, cases.examine(finding).path),
                  &finding);
  }
}

/// A state that all the events seen leave as it is, as an open file's uses do.
static Configuration restingState(const Sighting &sighting) {
  if (sighting.kind != Object::Outside)
    return {};
  for (const Configuration state : sighting.acceptor->entryCandidates())
    if (llvm::all_of(sighting.events.set_bits(), [&](unsigned event) {
          const Transition move =
              sighting.acceptor->step(state, EventId(event));
          return move.kind == Transition::Moves && move.next == state;
        }))
      return state;
  return {};
}

namespace {

class RootJudge {
public:
  RootJudge(Analysis &analysis, const Root &root)
      : analysis(analysis), root(root), visitsLeft(analysis.options.budget) {}

  std::optional<Result> judge() {
    while (!judgeAllObjects())
      analysis.graph.releaseOutdated();
    analysis.graph.releaseOutdated();
    if (!metEvent && result.reason.empty() &&
        !analysis.calls.reach(root.function).hasEvents())
      return std::nullopt;
    result.verdict = !result.violations.empty() ? Verdict::Violated
                     : result.reason.empty()    ? Verdict::Verified
                                                : Verdict::Inconclusive;
    if (result.verdict == Verdict::Violated)
      result.reason.clear();
    if (result.verdict == Verdict::Verified)
      result.contract = llvm::join(contracts, "; ");
    result.assumptions = assumptions.describe(analysis, root);
    return std::move(result);
  }

private:
  struct Subject {
    Sighting sighting;
    /// Those of the run that first saw it.
    VariableConstraints constraints;
    bool isJudged = false;
    std::string contract;
  };

  /// False if the alphabet grew, and all has to be done again.
  bool judgeAllObjects() {
    result = {};
    contracts.clear();
    subjects.clear();
    subjects[TermId()];
    const auto isOpen = [](const auto &entry) {
      return !entry.second.isJudged;
    };
    for (auto *next = &subjects.front(); next != subjects.end();
         next = llvm::find_if(subjects, isOpen)) {
      next->second.isJudged = true;
      if (subjects.size() > MaxObjects) {
        adopt({.reason = "there are too many objects to follow"});
        break;
      }
      if (!judgeObject(next->first, next->second))
        return false;
    }
    for (const auto &[identity, subject] : subjects)
      if (!subject.contract.empty() &&
          !llvm::is_contained(contracts, subject.contract))
        contracts.push_back(subject.contract);
    return true;
  }

  void adopt(Judgement judgement) {
    for (Violation &violation : judgement.violations)
      if (llvm::none_of(result.violations, [&](const Violation &other) {
            return other.position == violation.position &&
                   other.message == violation.message;
          }))
        result.violations.push_back(std::move(violation));
    if (result.reason.empty())
      result.reason = std::move(judgement.reason);
  }

  void noteSightings(const Run &run, const VariableConstraints &constraints) {
    for (const auto &[identity, sighting] : run.sightings) {
      const auto [found, isNew] = subjects.try_emplace(identity);
      Subject &subject = found->second;
      if (isNew) {
        subject = {sighting, constraints};
        subject.constraints.optimistic = false;
      } else if (sighting.events.test(subject.sighting.events)) {
        // It may have been let off for having only harmless events.
        subject.sighting.events |= sighting.events;
        subject.isJudged = identity == run.subject;
      }
    }
  }

  /// `subject` is a copy, because judging it finds others.
  bool judgeObject(TermId identity, Subject subject) {
    if (const Configuration state =
            identity ? restingState(subject.sighting) : Configuration()) {
      subjects[identity].contract =
          describeContract(nameOf(analysis, identity, subject.sighting),
                           *subject.sighting.acceptor, state, true, {});
      assumptions.assumedStablePath |=
          analysis.terms.readsInitialMemory(identity);
      return true;
    }
    Refinement refinement(analysis, root.function, subject.constraints);
    Judgement last;
    std::string provenDoubt;
    for (unsigned round = 1;; ++round) {
      Run run(analysis, root, identity);
      run.subjectSighting = subject.sighting;
      Judgement judgement = judgeRun(run, refinement);
      if (run.isOutdated && !run.ranOutOfBudget)
        return false;
      const bool learnt = refinement.advance();
      if (run.ranOutOfBudget || (learnt && round == MaxRounds)) {
        // What an earlier round confirmed has not been shown impossible.
        if (judgement.violations.empty())
          judgement.violations = std::move(last.violations);
        judgement.reason =
            fmt::format("the analysis ran out of its budget of {}",
                        run.ranOutOfBudget ? "steps" : "refinements");
        last = std::move(judgement);
        break;
      }
      last = std::move(judgement);
      if (learnt)
        continue;
      if (!last.violations.empty() || last.reason.empty() ||
          !refinement.turnOptimistic())
        break;
      provenDoubt = last.reason;
    }
    if (!provenDoubt.empty())
      last.reason = std::move(provenDoubt);
    subjects[identity].contract = last.contract;
    adopt(std::move(last));
    return true;
  }

  Judgement judgeRun(Run &run, Refinement &refinement) {
    analysis.alphabet.constrain(refinement.constraints());
    StatePropagation propagation(run);
    propagation.propagate(visitsLeft);
    visitsLeft -= std::min(visitsLeft, propagation.visitCount());
    if (run.isOutdated)
      return {};
    metEvent |= run.metEvent;
    assumptions.note(run);
    noteSightings(run, refinement.constraints());

    Cases cases(run, propagation, refinement);
    judgeCertainties(cases);
    judgeContract(cases);
    if (run.usedUserConstraint && !run.hasCompletePath)
      cases.leaveOpen("the constraints leave no run at all");
    return std::move(cases.judgement);
  }

  Analysis &analysis;
  const Root &root;
  size_t visitsLeft;
  llvm::MapVector<TermId, Subject> subjects;
  std::vector<std::string> contracts;
  Assumptions assumptions;
  bool metEvent = false;
  Result result;
};

} // namespace

std::optional<Result> judgeRoot(Analysis &analysis, const Root &root) {
  analysis.traits.clear();
  return RootJudge(analysis, root).judge();
}

} // namespace pathverify
