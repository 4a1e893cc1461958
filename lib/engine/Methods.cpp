#include "engine/Methods.h"

#include "constraints/Replay.h"
#include "engine/Contracts.h"
#include "engine/Explain.h"
#include "llvm/Support/TimeProfiler.h"
#include <fmt/format.h>

namespace pathverify {

constexpr unsigned MaxRounds = 64;
constexpr size_t LargeSearch = 2000;
constexpr size_t MaxThoroughVisits = 6000;
constexpr size_t StrainedShare = 8;
constexpr unsigned MaxPrunings = 5;
constexpr unsigned MaxUnrolling = 16;
constexpr unsigned MaxVisibleDepth = 8;
/// Errors examined in one round; the others wait for the next.
constexpr unsigned MaxErrorsPerRound = 48;
/// Each later method gets this part of the budget for itself.
constexpr unsigned FallbackShare = 4;
constexpr unsigned OptimisticShare = 16;

/// Judges the findings that do not depend on a guessed state.
static void judgeCertainties(Cases &cases) {
  const auto isGuessed = [](const Finding &finding) {
    // A bad event in a state that no guess can change is bad under them all.
    const bool isCertain = finding.kind == Finding::BadEvent &&
                           finding.object.isCertain &&
                           finding.doubt == Doubt::None;
    return finding.object.acceptor && finding.object.kind == Object::Outside &&
           !isCertain;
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

namespace {

/// The last round of one method.
struct Attempt {
  Judgement judgement;
  bool isOutdated = false;
  bool ranOutOfBudget = false;
  /// What stood in the way has to do with how often something repeats.
  bool wasUnbounded = false;
  bool wentRound = false;
  bool needsDeeperView = false;
  bool triesDeeper = false;
  size_t completePaths = 0;

  bool isViolated() const { return !judgement.violations.empty(); }
  bool isClean() const { return !isViolated() && judgement.reason.empty(); }
};

class Decider {
public:
  Decider(Analysis &analysis, const Question &question)
      : analysis(analysis), question(question),
        constraints(question.lessons.constraints) {}

  std::optional<Decision> decide(size_t &visitsLeft) {
    const Options::Method wanted = analysis.options.method;
    if (wanted == Options::Method::Test)
      return test(visitsLeft);
    const bool wantsPaths = wanted == Options::Method::Paths;
    Attempt first = attempt(
        {wantsPaths ? Strategy::FinitePaths : Strategy::Fixpoint}, visitsLeft);
    const Method method = wantsPaths ? Method::FinitePaths : methodOf(first);
    if (first.isOutdated || first.isViolated() || first.isClean() ||
        wantsPaths || power == Acceptor::Power::Finite ||
        !(first.wasUnbounded || first.ranOutOfBudget))
      return conclude(std::move(first), method);

    if (power == Acceptor::Power::Pushdown)
      if (Attempt proof = summarise(); proof.isOutdated || proof.isClean())
        return conclude(std::move(proof), Method::StackSummaries);
    if (wanted == Options::Method::Propagate)
      return conclude(std::move(first), method);
    size_t share = analysis.budget() / FallbackShare;
    return test(share);
  }

private:
  Method methodOf(const Attempt &done) const {
    if (power == Acceptor::Power::Finite ||
        analysis.options.method == Options::Method::Propagate)
      return Method::StatePropagation;
    if (!done.wentRound)
      return Method::FinitePaths;
    return power == Acceptor::Power::Pushdown ? Method::StackSummaries
                                              : Method::StatePropagation;
  }

  static std::optional<Decision> conclude(Attempt done, Method method,
                                          std::string tested = {}) {
    if (done.isOutdated)
      return std::nullopt;
    return Decision{std::move(done.judgement), method, std::move(tested)};
  }

  Attempt summarise() {
    // Each of its steps costs many of the others'.
    size_t share = analysis.budget() / FallbackShare / FallbackShare * 2;
    constraints.unrolling = 1;
    for (unsigned depth = 0;; depth = std::max(1U, 2 * depth)) {
      Attempt proof =
          attempt({.kind = Strategy::Summaries, .visibleDepth = depth}, share);
      if (!proof.needsDeeperView || depth == MaxVisibleDepth || proof.isClean())
        return proof;
    }
  }

  /// Doubles the number of inserted loops while there is budget for it.
  std::optional<Decision> test(size_t &visitsLeft) {
    std::optional<Attempt> deepest;
    unsigned reached = 0;
    for (unsigned loops = std::min(2U, analysis.options.loops);;
         loops = std::min(2 * loops, analysis.options.loops)) {
      Attempt next = attempt({Strategy::Testing, loops}, visitsLeft);
      if (next.isOutdated || next.isViolated() ||
          (next.ranOutOfBudget && !deepest))
        return conclude(std::move(next), Method::PathTesting);
      if (next.ranOutOfBudget)
        break;
      deepest = std::move(next);
      reached = loops;
      if (!deepest->wasUnbounded || loops == analysis.options.loops)
        break;
    }
    const size_t paths = deepest->completePaths;
    if (paths == 0 && deepest->isClean())
      deepest->judgement.reason =
          fmt::format("no path ends within {} turns of its loops", reached);
    return conclude(std::move(*deepest), Method::PathTesting,
                    fmt::format("{} {} passed, with up to {} loops inserted",
                                paths, paths == 1 ? "path" : "paths", reached));
  }

  Attempt attempt(Strategy strategy, size_t &visitsLeft) {
    const bool onlyProves = strategy.kind == Strategy::Summaries;
    Refinement refinement(analysis, question.root.function, constraints,
                          onlyProves ? 1 : MaxUnrolling);
    Attempt last;
    // Why there is no proof, while a violation is looked for all the same.
    std::optional<Attempt> undecided;
    size_t optimisticVisits = 0;
    for (unsigned round = 1;; ++round) {
      Attempt next = propagate(strategy, refinement,
                               undecided ? optimisticVisits : visitsLeft);
      const bool learnt = refinement.advance() || next.triesDeeper;
      if (next.ranOutOfBudget || (learnt && round == MaxRounds)) {
        // What an earlier round confirmed has not been shown impossible.
        if (!next.isViolated())
          next.judgement.violations = std::move(last.judgement.violations);
        next.judgement.reason =
            fmt::format("the analysis ran out of its budget of {}",
                        next.ranOutOfBudget ? "steps" : "refinements");
        next.isOutdated = false;
        next.ranOutOfBudget = true;
      }
      last = std::move(next);
      if (last.isOutdated || last.ranOutOfBudget)
        break;
      if (learnt)
        continue;
      if (last.isViolated() || last.isClean() || onlyProves ||
          !refinement.turnOptimistic())
        break;
      undecided = last;
      optimisticVisits =
          std::min<size_t>(visitsLeft, analysis.budget() / OptimisticShare);
    }
    constraints = refinement.constraints();
    constraints.optimistic = false;
    return undecided && !last.isViolated() && !last.isOutdated ? *undecided
                                                               : last;
  }

  bool outgrowsThoroughSearch(StatePropagation &propagation, const Run &run) {
    if (!analysis.alphabet.isThorough())
      return false;
    const size_t share = analysis.isStrained() ? StrainedShare : 1;
    const bool isLarge = !propagation.propagate(std::min<size_t>(
                             LargeSearch / share, analysis.budget())) &&
                         !run.isOutdated;
    if (!analysis.alphabet.hasIdentitiesInMemory())
      return false;
    analysis.thoroughVisits += propagation.visitCount();
    return isLarge || analysis.thoroughVisits > MaxThoroughVisits / share;
  }

  Attempt propagate(Strategy strategy, Refinement &refinement,
                    size_t &visitsLeft) {
    const llvm::TimeTraceScope scope("pathverify propagate");
    Run run(analysis, question.root, question.subject);
    run.subjectSighting = question.sighting;
    run.strategy = strategy;
    run.deeperStates = deeperStates;
    analysis.alphabet.constrain(refinement.constraints());
    analysis.alphabet.addIdentitiesPassedBy(
        analysis.program.body(run.root.function));
    StatePropagation propagation(run);
    if (outgrowsThoroughSearch(propagation, run)) {
      analysis.alphabet.setThorough(false);
      visitsLeft += analysis.thoroughVisits -
                    std::min(analysis.thoroughVisits, propagation.visitCount());
      return {.isOutdated = true};
    }
    // A search that grows large may be running through branches that no caller
    // takes.
    bool isPruned = false;
    if (!propagation.propagate(std::min(visitsLeft, LargeSearch)) &&
        !run.isOutdated && question.lessons.prunings < MaxPrunings &&
        propagation.callCount() > 0)
      for (const Path &path : propagation.latestPaths())
        isPruned |= refinement.prune(replay(path, run.root, 0, analysis.program,
                                            analysis.calls, analysis.terms));
    if (!isPruned)
      run.ranOutOfBudget = !propagation.propagate(visitsLeft);
    visitsLeft -= std::min(visitsLeft, propagation.visitCount());
    analysis.visits += propagation.visitCount();
    if (isPruned) {
      ++question.lessons.prunings;
      return {};
    }
    if (run.isOutdated)
      return {.isOutdated = true, .ranOutOfBudget = visitsLeft == 0};
    question.observe(run);
    if (analysis.guide)
      analysis.guide->ends(run);
    power = std::max(power, run.power);

    const llvm::TimeTraceScope judging("pathverify confirm");
    Cases cases(run, propagation, refinement);
    judgeCertainties(cases);
    judgeContract(cases);
    visitsLeft -= std::min(visitsLeft, cases.work);
    const bool triesDeeper = run.deeperStates != deeperStates;
    deeperStates = run.deeperStates;
    if (run.usedUserConstraint && !run.hasCompletePath)
      cases.leaveOpen("the constraints leave no run at all");
    return {.judgement = std::move(cases.judgement),
            .ranOutOfBudget = run.ranOutOfBudget,
            .wasUnbounded = run.gaveUpPath || refinement.blamesCounter(),
            .wentRound = run.wentRound,
            .needsDeeperView = run.needsDeeperView,
            .triesDeeper = triesDeeper,
            .completePaths = run.completePaths};
  }

  Analysis &analysis;
  const Question &question;
  VariableConstraints &constraints;
  Acceptor::Power power = Acceptor::Power::Finite;
  std::vector<Configuration> deeperStates;
};

} // namespace

std::optional<Decision> decide(Analysis &analysis, const Question &question,
                               size_t &visitsLeft) {
  return Decider(analysis, question).decide(visitsLeft);
}

} // namespace pathverify
