#include "verdict/Rulings.h"

#include "verdict/Assumptions.h"
#include "verdict/Explain.h"
#include "verdict/Harmless.h"
#include "verdict/Interrupts.h"
#include "verdict/Keepers.h"
#include "verdict/Promises.h"
#include "verdict/Sites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

Rulings::Rulings(Analysis &analysis)
    : analysis(analysis), intent(analysis, *this) {
  for (const Root &root : analysis.program.roots)
    roots[root.function] = root.kind;
}

/// Whether the automaton refuses one of `events` in so many words.
static bool refusesAny(Acceptor &acceptor, const llvm::SmallBitVector &events) {
  const PushdownAutomaton *automaton = acceptor.asPushdown();
  return !automaton ||
         llvm::any_of(automaton->diagram().edges,
                      [&](const StateDiagram::Edge &edge) {
                        return edge.kind == Transition::Violates &&
                               events.test(edge.event.index);
                      });
}

bool mayReachEvents(Analysis &analysis, const Root &root) {
  return mayReachEvents(analysis, root.function) ||
         (!analysis.property.perThread && root.kind != Root::Callable &&
          llvm::any_of(interruptsOf(analysis, root), [&](const auto &each) {
            return mayReachEvents(analysis, each.first);
          }));
}

bool mayReachEvents(Analysis &analysis, FunctionId root) {
  if (!analysis.calls.isSearched(root))
    return hasPromises(analysis, root);
  const Reach &reach = analysis.calls.reach(root);
  // The locks alone are the matter of their own properties.
  if (analysis.property.observesLocks)
    return reach.hasEvents() &&
           refusesAny(*analysis.property.acceptor, reach.events);
  // A task's or a callback's events count where one automaton sees all, and
  // where they may leave the root an object.
  const bool sharesEvents =
      !analysis.property.hasObject() || !analysis.property.perThread;
  return reach.hasEvents() ||
         (sharesEvents && analysis.calls.leadsToEvents(root));
}

static void addWeight(Result &result, const Weight &weight) {
  for (const Violation &violation : weight.violations)
    addViolation(result, violation);
  if (!weight.doubt.empty() && result.verdict < Verdict::Inconclusive) {
    result.verdict = Verdict::Inconclusive;
    result.reason = weight.doubt;
    result.doubtfulPath.clear();
    result.contract.clear();
  }
}

const Ruling &Rulings::recall(const Remembered &known) {
  analysis.users.questions += known.hasAsked ? 1 : 0;
  return known.ruling;
}

Sources Rulings::doubtedCalleesOf(FunctionId function) {
  const Root root{function, kindOf(function)};
  if (root.kind == Root::Callable)
    return proofOf(function).sources();
  const SummaryKey key{
      function, analysis.propertyId, Precision::Coarse, {.kind = root.kind}};
  return readProof(analysis, root, false,
                   analysis.summaries.summaryOf(analysis, key))
      .sources();
}

// Callees come first, so that the machine's stack stays small.
const Ruling &Rulings::ownRulingOn(FunctionId function) {
  for (llvm::SmallVector<FunctionId> pending{function}; !pending.empty();) {
    const FunctionId next = pending.back();
    const size_t waiting = pending.size();
    if (!ownRulings.contains(next))
      for (const FunctionId source : doubtedCalleesOf(next).all)
        if (source && !ownRulings.contains(source) &&
            !analysis.calls.areInOneCycle(next, source) &&
            !proofOf(source).holds() && !llvm::is_contained(pending, source))
          pending.push_back(source);
    if (pending.size() > waiting)
      continue;
    pending.pop_back();
    // A search that meets it on the way finds an empty ruling, and enters it.
    if (const auto [known, isNew] = ownRulings.try_emplace(next); isNew) {
      const size_t questions = analysis.users.questions;
      known->second.ruling = judgeOwnThread(
          analysis, {next, kindOf(next)}, !roots.contains(next),
          [&](FunctionId callee) { return treatmentOf(next, callee); });
      known->second.hasAsked = analysis.users.questions != questions;
    }
  }
  return recall(ownRulings[function]);
}

Confirmation Rulings::accuse(FunctionId function, const Use &use,
                             const Accusation &accusation) {
  return pathverify::accuse(
      analysis, {function, kindOf(function)}, !roots.contains(function),
      *ownRulingOn(function).proof.summary, use, accusation,
      [&](FunctionId callee) { return treatmentOf(function, callee); });
}

std::vector<Violation> Rulings::faultsOnPath(FunctionId callee,
                                             const Result &result,
                                             const Position &warning) {
  const auto own = llvm::find_if(result.violations, [&](const Violation &one) {
    return one.position == warning;
  });
  std::vector<Violation> found;
  if (own == result.violations.end() || proofOf(callee).holds())
    return found;
  if (const std::optional<Result> &theirs = ownRulingOn(callee).result)
    for (const Violation &fault : theirs->violations)
      if (llvm::any_of(own->trace, [&](const TraceStep &step) {
            return step.position == fault.position;
          }))
        found.push_back(fault);
  return found;
}

/// A fault that a callee has by itself, or that comes of what it forgets, is
/// reported there.
void Rulings::blameCallees(Ruling &ruling) {
  for (const Cause &cause : ruling.causes) {
    std::vector<Violation> theirs;
    for (const FunctionId callee : cause.functions)
      if (theirs.empty() &&
          llvm::any_of(proofOf(callee).uses,
                       [](const Use &use) { return use.claims(Claim::Keeps); }))
        for (const Use &use : ownRulingOn(callee).proof.uses)
          if (use.claims(Claim::Keeps))
            llvm::append_range(
                theirs, intent.weigh(callee, use, Claim::Keeps).violations);
    for (const FunctionId callee : cause.around)
      if (theirs.empty())
        theirs = faultsOnPath(callee, *ruling.result, cause.position);
    if (theirs.empty())
      continue;
    llvm::erase_if(ruling.result->violations, [&](const Violation &own) {
      return own.position == cause.position;
    });
    for (Violation &violation : theirs)
      addViolation(*ruling.result, std::move(violation));
  }
}

void Rulings::excuseHalves(FunctionId function, Ruling &ruling) {
  Result &result = *ruling.result;
  for (const Cause &cause : ruling.causes) {
    if (!cause.kept.inner || !intent.hasSecondHalf(function, cause.kept))
      continue;
    llvm::erase_if(result.violations, [&](const Violation &violation) {
      return violation.position == cause.position;
    });
    if (result.violations.empty()) {
      result.verdict = Verdict::Inconclusive;
      result.reason = withPlace("'" + analysis.program[cause.kept.inner].name +
                                    "' is kept, perhaps for the function that "
                                    "releases it",
                                cause.position);
    }
  }
}

const Ruling &Rulings::rulingOn(FunctionId function) {
  const auto [known, isNew] = rulings.try_emplace(function);
  if (!isNew)
    return recall(known->second);
  const size_t questions = analysis.users.questions;
  const Ruling &own = ownRulingOn(function);
  Ruling &ruling = known->second.ruling;
  ruling = !analysis.calls.isSearched(function)
               ? own
               : judgeWithThreads(analysis, {function, kindOf(function)}, own,
                                  [&](FunctionId task) -> const Ruling & {
                                    return ownRulingOn(task);
                                  });
  if (std::optional<Result> &result = ruling.result;
      result && !analysis.program[function].inSystemHeader) {
    excuseHalves(function, ruling);
    blameCallees(ruling);
    for (const Use &use : own.proof.uses)
      for (const Claim::Kind kind : use.kinds)
        addWeight(*result, intent.weigh(function, use, kind));
  }
  known->second.hasAsked = analysis.users.questions != questions;
  return ruling;
}

const Proof &Rulings::proofOf(FunctionId function) {
  const auto [known, isNew] = proofs.try_emplace(function);
  const size_t questions = analysis.users.questions;
  if (isNew)
    known->second = readProof(analysis, {function}, !roots.contains(function),
                              analysis.summaries.summaryOf(
                                  analysis, {function, analysis.propertyId}));
  if (analysis.users.questions != questions)
    askingProofs.insert(function);
  analysis.users.questions += askingProofs.count(function);
  return known->second;
}

Treatment Rulings::treatmentOf(FunctionId root, FunctionId callee) {
  if (!standsAlone(analysis.program[callee]))
    return Treatment::Enter;
  const Proof *proof = &proofOf(callee);
  if (proof->holds())
    return Treatment::Enter;
  if (analysis.calls.areInOneCycle(root, callee)) {
    if (!analysis.calls.areTangled(root, callee))
      return Treatment::Enter;
  } else {
    const Ruling &ruling = ownRulingOn(callee);
    // Only its callers can tell whether a static function's fault is real.
    if (!ruling.isDear ||
        (!roots.contains(callee) &&
         (!ruling.result->violations.empty() ||
          (ruling.proof.hasClaims() && kindOf(root) != Root::Callable))))
      return Treatment::Enter;
    proof = &ruling.proof;
  }
  return llvm::any_of(
             proof->suspects,
             [](const Suspect &one) { return one.subject.has_value(); })
             ? Treatment::Distrust
             : Treatment::StepOver;
}

void Rulings::addViolationsOfCallees(const Ruling &ruling, Result &result) {
  llvm::SetVector<FunctionId> hidden;
  const auto addSourcesOf = [&](const Ruling &caller) {
    if (caller.hidesCallees)
      for (const FunctionId source : caller.proof.sources().all)
        if (source && (!proofOf(source).holds() || proofOf(source).hasClaims()))
          hidden.insert(source);
  };
  addSourcesOf(ruling);
  for (size_t next = 0; next < hidden.size(); ++next) {
    const Ruling &callee = rulingOn(hidden[next]);
    addSourcesOf(callee);
    if (callee.result && standsAlone(analysis.program[hidden[next]]))
      for (const Violation &violation : callee.result->violations)
        addViolation(result, violation);
  }
}

void Rulings::addFault(FunctionId function, Weight weight) {
  if (!weight.violations.empty() || !weight.doubt.empty())
    faults.push_back({std::move(weight), analysis.users.leadingTo(function)});
}

void Rulings::findLossesOfLearned() {
  llvm::SetVector<FunctionId> callers;
  for (const FunctionId opener :
       llvm::make_first_range(analysis.habits.openers()))
    callers.set_union(analysis.ownUsers.callersOf(opener));
  for (const FunctionId caller : callers) {
    Confirmation found = confirmLossesOfLearned(
        analysis, {caller, kindOf(caller)},
        [&](FunctionId callee) { return treatmentOf(caller, callee); });
    addFault(caller, {std::move(found.violations), std::move(found.doubt)});
  }
}

void Rulings::addFaultsBeside(FunctionId root, std::optional<Result> &result) {
  if (!std::exchange(hasLearned, true)) {
    findLossesOfLearned();
    if (analysis.property.isCounted)
      for (const FunctionId user : analysis.ownUsers.all())
        addFault(user, weighEndOfOwner(analysis, user));
  }
  analysis.calls.reach(root);
  for (; checkedPromises < analysis.calls.describedBodies.size();
       ++checkedPromises)
    if (const FunctionId function =
            analysis.calls.describedBodies[checkedPromises];
        hasPromises(analysis, function))
      if (const std::optional<Result> &own = rulingOn(function).result)
        addFault(function, {own->violations});
  for (const Fault &fault : faults) {
    if (!fault.reachedFrom.contains(root))
      continue;
    if (!result && !fault.weight.violations.empty())
      result.emplace();
    if (!result)
      continue;
    addWeight(*result, fault.weight);
    result->culprits = {};
  }
}

std::vector<FunctionId> Rulings::otherHalvesOf(FunctionId function) {
  std::vector<FunctionId> halves;
  for (const Use &own : ownRulingOn(function).proof.uses) {
    const auto completesIt = [&](const Use &other) {
      return other.isMovedHere && !other.isUnclear &&
             other.declared.inner == own.declared.inner &&
             ((own.claims(Claim::Keeps) && other.releases) ||
              (own.claims(Claim::Needs) && other.claims(Claim::Keeps)));
    };
    if (!own.kinds.empty())
      for (const FunctionId other : analysis.users.withEvents())
        if (llvm::any_of(proofOf(other).uses, completesIt))
          halves.push_back(other);
  }
  return halves;
}

Result named(Analysis &analysis, const Root &root, Result result) {
  Program &program = analysis.program;
  result.property = analysis.property.name;
  result.function = program[root.function].name;
  result.signature = program.source().signature(root.function);
  result.position = program.source().position(program[root.function].span);
  return result;
}

std::optional<Result> Rulings::judge(const Root &root) {
  const llvm::TimeTraceScope scope("pathverify root",
                                   analysis.program[root.function].name);
  if (analysis.calls.isSearched(root.function) &&
      analysis.rules.interrupts.empty() &&
      staysAtStart(analysis, root.function))
    return std::nullopt;
  const Ruling &ruling = rulingOn(root.function);
  std::optional<Result> result = ruling.result;
  if (result && analysis.options.variableConstraints &&
      analysis.options.method == Options::Method::Auto)
    addViolationsOfCallees(ruling, *result);
  if (result && result->verdict != Verdict::Verified &&
      analysis.options.reportsProofs)
    result->culprits = culpritsOf(analysis, root.function, ruling.proof);
  return result;
}

} // namespace pathverify
