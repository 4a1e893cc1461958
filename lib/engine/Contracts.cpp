#include "engine/Contracts.h"

#include "automata/PushdownAutomaton.h"
#include "engine/Accidents.h"
#include "engine/Explain.h"
#include "engine/Story.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {

/// In one round: errors examined for each state, and sets of them tried.
constexpr size_t MaxErrorsPerState = 12;
constexpr unsigned MaxCombinations = 4096;
constexpr unsigned MaxJointChecks = 8;
constexpr size_t MaxDeeperStates = 8;

std::string describeContract(const std::string &name, Acceptor &acceptor,
                             Configuration entry, bool isNeeded,
                             llvm::ArrayRef<Configuration> exits) {
  std::vector<std::string> parts;
  if (isNeeded)
    parts.push_back(fmt::format("needs {} {}", name, acceptor.describe(entry)));
  std::vector<std::string> states;
  for (const Configuration exit : exits)
    states.push_back(acceptor.describe(exit));
  if (llvm::any_of(exits, [&](Configuration exit) { return exit != entry; }))
    parts.push_back(fmt::format("leaves {} {}", isNeeded ? "it" : name,
                                llvm::join(states, " or ")));
  return llvm::join(parts, ", ");
}

constexpr llvm::StringLiteral TooDeep =
    "the state needed on entry is deeper than those tried";

namespace {

using Findings = std::vector<const Finding *>;

class ContractJudge {
public:
  explicit ContractJudge(Cases &cases)
      : cases(cases), run(cases.run), terms(run.analysis.terms),
        errors(run.entryStates.size()) {
    for (const Finding &finding : run.findings)
      if (finding.isError() && finding.object.kind == Object::Outside)
        errors[llvm::find(run.entryStates, finding.object.entry) -
               run.entryStates.begin()]
            .push_back(&finding);
  }

  void judge() {
    for (const auto [entry, wrong] : llvm::zip(run.entryStates, errors))
      if (wrong.empty()) {
        accept(entry);
        return;
      }
    Findings chosen;
    // That has been shown, and says all there is to say.
    if (!cases.judgement.violations.empty() && isFirstUseRight())
      return;
    const bool isRefuted =
        findRefutation(errors, chosen, {}, [] { return true; });
    if (isRefuted) {
      refute();
      return;
    }
    for (const Configuration entry : run.entryStates)
      judgeRest(entry);
    cases.judgement.movesObject = true;
    cases.judgement.contract =
        fmt::format("the state that {} needs depends on the arguments", name());
  }

private:
  std::string name() const {
    return nameOf(run.analysis, run.subject, run.subjectSighting);
  }

  /// Whether some state has no errors but those that no state could avoid.
  bool isFirstUseRight() const {
    return llvm::any_of(errors, [](const Findings &wrong) {
      return llvm::all_of(
          wrong, [](const Finding *error) { return error->object.isCertain; });
    });
  }

  /// What can still be wrong when no event is.
  void judgeRest(Configuration entry) {
    judgeExits(cases, entry);
    for (const Finding &finding : run.findings)
      if (finding.kind == Finding::Limit && finding.object.acceptor &&
          finding.object.kind == Object::Outside &&
          finding.object.entry == entry && cases.judgement.reason.empty())
        cases.confirm(finding);
  }

  void accept(Configuration entry) {
    judgeRest(entry);
    cases.judgement.lock = findLockUse(cases, entry);
    Acceptor *acceptor = nullptr;
    std::vector<Configuration> exits;
    for (const Finding &finding : run.findings) {
      acceptor =
          finding.object.kind == Object::Outside && finding.object.acceptor
              ? finding.object.acceptor
              : acceptor;
      const Configuration exit =
          finding.object.acceptor ? finding.object.current : entry;
      if (finding.kind == Finding::Outcome &&
          (finding.object.entry == entry || !finding.object.acceptor) &&
          !llvm::is_contained(exits, exit))
        exits.push_back(exit);
    }
    const bool isNeeded = llvm::any_of(
        errors, [](const Findings &wrong) { return !wrong.empty(); });
    cases.judgement.movesObject =
        entry != run.entryStates.front() ||
        llvm::any_of(exits, [&](Configuration exit) { return exit != entry; });
    if (acceptor)
      cases.judgement.contract =
          describeContract(name(), *acceptor, entry, isNeeded, exits);
  }

  /// Looks for one error in each state, all under the same arguments, for which
  /// `isFinal` holds.
  bool findRefutation(llvm::ArrayRef<Findings> candidates, Findings &chosen,
                      const Facts &arguments,
                      llvm::function_ref<bool()> isFinal) {
    if (chosen.size() == candidates.size())
      return isFinal();
    for (const Finding *error : candidates[chosen.size()]) {
      if (++combinations > MaxCombinations) {
        cases.leaveOpen("the contract has too many cases", *error);
        return true;
      }
      Facts both = arguments;
      if (!llvm::all_of(error->arguments.all(), [&](const Fact &fact) {
            return !isAboutFlag(terms, fact) ||
                   both.restrict(terms, fact.term, fact.values);
          }))
        continue;
      chosen.push_back(error);
      if (findRefutation(candidates, chosen, both, isFinal))
        return true;
      chosen.pop_back();
    }
    return false;
  }

  /// No state is free of errors so far; finds out whether those are real.
  void refute() {
    std::vector<Findings> possible;
    bool hasSpurious = false;
    for (const Findings &wrong : errors) {
      Findings &kept = possible.emplace_back();
      for (const Finding *error :
           llvm::ArrayRef(wrong).take_front(MaxErrorsPerState)) {
        const Case &examined = cases.examine(*error);
        hasSpurious |= examined.feasibility.kind == Feasibility::Spurious;
        if (examined.feasibility.kind != Feasibility::Spurious)
          kept.push_back(error);
      }
      const auto rank = [&](const Finding *error) {
        return std::pair(error->doubt != Doubt::None ||
                             !cases.examine(*error).isPossible(),
                         error);
      };
      llvm::sort(kept, [&](const Finding *a, const Finding *b) {
        return rank(a) < rank(b);
      });
    }
    Findings chosen;
    unsigned checks = 0;
    findRefutation(possible, chosen, {}, [&] {
      return isSettledBy(chosen) || ++checks == MaxJointChecks;
    });
    if (checks == 0 && chosen.empty() && !hasSpurious)
      cases.leaveOpen("the contract has too many cases", *errors[0][0]);
  }

  /// Whether the errors, one for each state, give a violation or a refinement.
  bool isSettledBy(const Findings &chosen) {
    if (!llvm::all_of(chosen,
                      [&](const Finding *e) { return cases.confirm(*e); }))
      return false;
    PathCondition joint;
    for (const Finding *error : chosen)
      joint.append(cases.examine(*error).condition);
    std::vector<size_t> core;
    const Solver::Answer answer =
        run.analysis.solver.check(joint.terms(), &core);
    if (answer == Solver::Answer::Possible) {
      blame(chosen);
      return true;
    }
    if (answer == Solver::Answer::Impossible &&
        cases.refinement.keepArguments(joint, core))
      return true;
    cases.leaveOpen(fmt::format("the state that {} needs depends on the "
                                "arguments in a way that is not modelled",
                                name()),
                    *chosen.front());
    return false;
  }

  /// Whether one name may stand for several objects: the results of a callee.
  bool mayConflate(const Findings &chosen) {
    if (!run.subject ||
        llvm::all_of(terms.leaves(run.subject), [&](TermId leaf) {
          return terms[leaf].kind == Term::Input ||
                 terms[leaf].origin().isNodeOf(run.root.function);
        }))
      return false;
    const auto firstEvent = [&](const Finding *error) {
      const Path &path = cases.examine(*error).path;
      const Story story(run.analysis, path);
      const Step &step = story.eventSteps().empty()
                             ? path.back()
                             : path[story.eventSteps().front()];
      return std::pair(step.function, step.node);
    };
    return !llvm::all_equal(llvm::map_range(chosen, firstEvent));
  }

  /// If `error` is that the stack ran out, asks for one with what it lacked.
  /// False if there is nothing new to try.
  bool tryDeeper(const Finding &error) {
    PushdownAutomaton &automaton = *error.object.acceptor->asPushdown();
    if (error.kind != Finding::BadEvent ||
        !automaton.stackOf(error.object.current).empty())
      return false;
    bool isNews = false;
    for (const StateDiagram::Edge &edge : automaton.diagram().edges) {
      if (edge.event != error.event || !edge.top ||
          edge.kind != Transition::Moves)
        continue;
      std::vector<StackSymbol> stack = automaton.stackOf(error.object.entry);
      stack.insert(stack.begin(), edge.top);
      const Configuration deeper = automaton.configuration(0, stack);
      if (llvm::is_contained(run.entryStates, deeper))
        continue;
      isNews = true;
      if (run.deeperStates.size() == MaxDeeperStates)
        cases.leaveOpen(std::string(TooDeep), error);
      else if (!llvm::is_contained(run.deeperStates, deeper))
        run.deeperStates.push_back(deeper);
    }
    return isNews;
  }

  /// Reports the error of the state that explains the most events.
  void blame(const Findings &chosen) {
    const PushdownAutomaton *automaton =
        chosen.front()->object.acceptor->asPushdown();
    const bool isBalance = automaton && automaton->isBalance();
    if (isBalance && llvm::any_of(chosen, [&](const Finding *error) {
          return tryDeeper(*error);
        }))
      return;
    const auto progress = [&](const Finding *error) {
      const Story story(run.analysis, cases.examine(*error).path);
      return std::pair(!error->refutesGuess,
                       story.eventSteps().size() +
                           (error->kind == Finding::BadEvent ? 0 : 1));
    };
    const Finding *worst =
        *llvm::max_element(chosen, [&](const Finding *a, const Finding *b) {
          return progress(a) < progress(b);
        });
    const bool isShallow =
        worst->object.acceptor->power() != Acceptor::Power::Finite &&
        worst != chosen.front();
    // A surplus closer is best shown where it stands.
    if (isShallow && worst->kind != Finding::BadEvent &&
        worst->object.accepts())
      worst = chosen.front();
    if (isShallow && !isBalance && worst != chosen.front() &&
        worst->kind == Finding::BadEvent)
      cases.leaveOpen(std::string(TooDeep), *worst);
    else if (!worst->object.isCertain && mayConflate(chosen))
      cases.leaveOpen(name() + " may stand for more than one object", *worst);
    else
      cases.convict(explainError(run, *worst, cases.examine(*worst).path),
                    chosen);
  }

  Cases &cases;
  Run &run;
  Terms &terms;
  /// In the order of the run's entry states.
  std::vector<Findings> errors;
  unsigned combinations = 0;
};

} // namespace

void judgeContract(Cases &cases) {
  if (!cases.run.entryStates.empty())
    ContractJudge(cases).judge();
}

} // namespace pathverify
