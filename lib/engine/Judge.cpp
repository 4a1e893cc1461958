#include "engine/Judge.h"

#include "engine/Assumptions.h"
#include "engine/Contracts.h"
#include "engine/Explain.h"
#include "engine/Footprints.h"
#include "engine/Methods.h"
#include "engine/Objects.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

constexpr size_t MaxObjects = 512;
constexpr unsigned MaxRefills = 8;

size_t Analysis::budget() const {
  constexpr unsigned StrainedShare = 32;
  return options.budget / (isStrained() ? StrainedShare : 1);
}

/// Roots that run out of budget mostly do so in the same callees, so a file
/// with many of them is not given the whole budget over and over.
static size_t budgetFor(const Analysis &analysis, FunctionId function) {
  constexpr unsigned RootsPerHalving = 2;
  constexpr unsigned MaxHalvings = 3;
  if (analysis.isStrained())
    return analysis.isRoot(function) ? analysis.options.budget >> MaxHalvings
                                     : analysis.budget();
  if (!analysis.isRoot(function) && !analysis.property.acceptor->asPushdown())
    return analysis.options.budget >> MaxHalvings;
  return analysis.options.budget >>
         std::min(analysis.exhaustedRoots / RootsPerHalving, MaxHalvings);
}

namespace {

class RootJudge {
public:
  RootJudge(Analysis &analysis, const Root &root)
      : analysis(analysis), root(root),
        visitsLeft(budgetFor(analysis, root.function)) {}

  Ruling judge() {
    while (!judgeAllObjects())
      analysis.graph.releaseOutdated();
    analysis.graph.releaseOutdated();
    if (!metEvent && result.reason.empty() &&
        !analysis.calls.reach(root.function).hasEvents())
      return {.isNeutral = true, .footprint = {.isSelfContained = true}};
    if (result.verdict == Verdict::Verified)
      result.contract = llvm::join(contracts, "; ");
    result.assumptions = assumptions.describe(analysis, root);
    const bool isNeutral = result.verdict == Verdict::Verified && !movesObject;
    const bool ranOut = leavesPathsOpen && (visitsLeft == 0 || refills > 0);
    analysis.exhaustedFunctions += ranOut ? 1 : 0;
    analysis.exhaustedRoots += ranOut && analysis.isRoot(root.function) ? 1 : 0;
    Ruling ruling{std::move(result), isNeutral, ranOut, leavesPathsOpen,
                  std::move(locks)};
    ruling.company = analysis.company;
    ruling.readsMemory =
        assumptions.usedMemory || analysis.alphabet.hasIdentitiesInMemory();
    for (const auto &[identity, subject] : subjects)
      if (identity && subject.sighting.kind != Object::Private)
        ruling.givenObjects.push_back({identity, subject.restsIn});
    ruling.footprint = {.isSelfContained = isNeutral && !leavesObject,
                        .cost = analysis.visits};
    for (const auto &[identity, subject] : subjects)
      if (identity)
        addToFootprint(analysis, identity, subject.sighting, ruling.footprint);
    return ruling;
  }

private:
  struct Subject {
    Sighting sighting;
    /// Those of the run that first saw it.
    Lessons inherited;
    bool isJudged = false;
    std::string contract;
    Configuration restsIn;
  };

  /// False if the alphabet grew, and all has to be done again.
  bool judgeAllObjects() {
    result = {.verdict = Verdict::Verified};
    contracts.clear();
    locks.clear();
    analysis.scenes.clear();
    knowsScenes = false;
    leavesPathsOpen = false;
    subjects.clear();
    subjects[TermId()];
    const auto isOpen = [](const auto &entry) {
      return !entry.second.isJudged;
    };
    for (auto *next = &subjects.front(); next != subjects.end();
         next = llvm::find_if(subjects, isOpen)) {
      next->second.isJudged = true;
      if (subjects.size() > MaxObjects) {
        adopt({{.reason = "there are too many objects to follow"}});
        break;
      }
      if (!judgeObject(next->first))
        return false;
    }
    for (const auto &[identity, subject] : subjects)
      if (!subject.contract.empty() &&
          !llvm::is_contained(contracts, subject.contract))
        contracts.push_back(subject.contract);
    return true;
  }

  static Verdict verdictOf(const Decision &decision) {
    if (!decision.violations.empty())
      return Verdict::Violated;
    if (!decision.reason.empty())
      return Verdict::Inconclusive;
    return decision.tested.empty() ? Verdict::Verified : Verdict::Tested;
  }

  /// The root's verdict is the worst of its objects'.
  void adopt(Decision decision) {
    const Verdict verdict = verdictOf(decision);
    leavesPathsOpen |= !decision.reason.empty() || !decision.tested.empty();
    if (decision.lock)
      locks.push_back(std::move(*decision.lock));
    if (verdict > result.verdict)
      result.reason = verdict == Verdict::Violated ? ""
                      : verdict == Verdict::Tested ? decision.tested
                                                   : decision.reason;
    if (std::pair(verdict, decision.method) >
        std::pair(result.verdict, result.method))
      result.method = decision.method;
    result.verdict = std::max(result.verdict, verdict);
    for (Violation &violation : decision.violations)
      addViolation(result, std::move(violation));
  }

  /// `run` covers all paths, so what only earlier runs saw cannot happen.
  /// An object without a stable name may be one that they knew better.
  void narrowSightings(const Run &run) {
    for (const auto &[identity, sighting] : run.sightings)
      if (sighting.kind != Object::Private &&
          !analysis.terms.isStable(identity))
        return;
    subjects.remove_if([&](const auto &entry) {
      return entry.first && !run.sightings.contains(entry.first);
    });
    for (auto &[identity, subject] : subjects)
      if (identity)
        subject.sighting.events = run.sightings.find(identity)->second.events;
  }

  void noteSightings(const Run &run, unsigned prunings) {
    for (const auto &[identity, sighting] : run.sightings) {
      if (knowsScenes)
        analysis.scenes[analysis.terms.address(identity).base].insert(
            sighting.scenes.begin(), sighting.scenes.end());
      const auto [found, isNew] = subjects.try_emplace(identity);
      Subject &subject = found->second;
      if (isNew) {
        subject = {sighting, {analysis.alphabet.constraints(), prunings}};
        subject.inherited.constraints.optimistic = false;
      } else if (sighting.events.test(subject.sighting.events)) {
        // It may have been let off for having only harmless events.
        subject.sighting.events |= sighting.events;
        subject.isJudged = identity == run.subject;
      }
    }
  }

  bool judgeObject(TermId identity) {
    // A copy, because judging it finds others.
    const Subject subject = subjects.lookup(identity);
    if (const Configuration state =
            identity && subject.sighting.kind == Object::Outside &&
                    analysis.options.method != Options::Method::Test
                ? restingState(*subject.sighting.acceptor,
                               subject.sighting.events)
                : Configuration()) {
      subjects[identity].restsIn = state;
      subjects[identity].contract =
          describeContract(nameOf(analysis, identity, subject.sighting),
                           *subject.sighting.acceptor, state, true, {});
      assumptions.assumedStablePath |=
          analysis.terms.readsInitialMemory(identity);
      return true;
    }
    // One object that uses up the budget is not to silence all the others.
    if (visitsLeft == 0 && refills++ < MaxRefills)
      visitsLeft = budgetFor(analysis, root.function) / MaxRefills / 2;
    Lessons &learnt =
        lessons.try_emplace(identity, subject.inherited).first->second;
    const auto observe = [&](const Run &run) {
      metEvent |= run.metEvent;
      leavesObject |= run.leavesObject;
      if (!run.subject && !run.ranOutOfBudget &&
          run.strategy.kind == Strategy::Fixpoint && !run.gaveUpPath &&
          !analysis.alphabet.constraints().optimistic) {
        knowsScenes = true;
        narrowSightings(run);
      }
      assumptions.note(run);
      noteSightings(run, learnt.prunings);
    };
    std::optional<Decision> decision =
        decide(analysis, {root, identity, subject.sighting, learnt, observe},
               visitsLeft);
    if (!decision)
      return false;
    subjects[identity].restsIn = {};
    subjects[identity].contract = decision->contract;
    movesObject |= decision->movesObject;
    adopt(std::move(*decision));
    return true;
  }

  Analysis &analysis;
  const Root &root;
  size_t visitsLeft;
  llvm::MapVector<TermId, Subject> subjects;
  llvm::DenseMap<TermId, Lessons> lessons;
  std::vector<std::string> contracts;
  Assumptions assumptions;
  bool metEvent = false;
  bool movesObject = false;
  bool leavesObject = false;
  bool leavesPathsOpen = false;
  bool knowsScenes = false;
  unsigned refills = 0;
  std::vector<LockUse> locks;
  Result result;
};

} // namespace

void addViolation(Result &result, Violation violation) {
  result.verdict = Verdict::Violated;
  result.reason.clear();
  result.contract.clear();
  if (llvm::none_of(result.violations, [&](const Violation &other) {
        return other.position == violation.position &&
               other.message == violation.message;
      }))
    result.violations.push_back(std::move(violation));
}

Ruling judgeOwnThread(Analysis &analysis, const Root &root) {
  analysis.traits.clear();
  analysis.alphabet.setThorough(true);
  analysis.thoroughVisits = 0;
  analysis.visits = 0;
  analysis.company = Company::None;
  return RootJudge(analysis, root).judge();
}

} // namespace pathverify
