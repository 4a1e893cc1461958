#include "verdict/Contracts.h"

#include "model/MemberNames.h"
#include "transfer/Objects.h"
#include "verdict/Claims.h"
#include "verdict/Counts.h"
#include "verdict/Promises.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {

/// Sets of errors that are tried, with one error for each state.
constexpr unsigned MaxCombinations = 4096, MaxJointChecks = 16;
constexpr size_t MaxDeeperStates = 12;
/// A longer function is no mere wrapper.
constexpr size_t MaxWrapperNodes = 150;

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

bool keeps(Acceptor &acceptor, Configuration state,
           const llvm::SmallBitVector &events) {
  return llvm::all_of(events.set_bits(), [&](unsigned event) {
    const Transition move = acceptor.step(state, EventId(event));
    return move.kind == Transition::Moves && move.next == state;
  });
}

Configuration restingState(Acceptor &acceptor,
                           const llvm::SmallBitVector &events) {
  for (const Configuration state : acceptor.entryCandidates())
    if (keeps(acceptor, state, events))
      return state;
  return {};
}

namespace {

using Errors = std::vector<Instanced>;

class ContractJudge {
public:
  explicit ContractJudge(const Evidence &evidence)
      : evidence(evidence), analysis(evidence.analysis), terms(evidence.terms),
        acceptor(*evidence.automaton.acceptor),
        pushdown(evidence.automaton.pushdown) {}

  Opinion judge() {
    if (llvm::any_of(evidence.findings,
                     [](const Finding *one) { return one->effect.isKnown; }))
      return judgeKnown();
    findEntries();
    if (std::vector<Configuration> allowed = entriesWithPromises();
        !allowed.empty())
      entries = std::move(allowed);
    for (const Configuration entry : entries)
      errors.push_back(errorsFrom(entry));
    for (const auto [entry, wrong] : llvm::zip(entries, errors))
      if (wrong.empty()) {
        opinion.entry = entry;
        opinion.isNeeded = llvm::any_of(
            errors, [](const Errors &some) { return !some.empty(); });
        opinion.outcomes = judgeRest(entry);
        if (!accepts(entry))
          addNeeds();
        for (Claim &claim : opinion.claims)
          claim.mayBeIdle =
              claim.kind == Claim::Keeps && staysIn(claim.main.state);
        return std::move(opinion);
      }
    Errors chosen;
    if (findRefutation(chosen, {}))
      blameUnlessMirrored(std::move(chosen));
    else if (combinations > MaxCombinations || jointChecks > MaxJointChecks)
      leaveOpen("the contract of {} has too many cases", errors[0][0]);
    else
      judgeByArguments();
    return std::move(opinion);
  }

private:
  bool accepts(Configuration state) const {
    return acceptor.acceptance(state) == Acceptance::Accepts;
  }

  /// Whether a context may be in that state on entry, and is then left in it.
  bool staysIn(Configuration state) const {
    if (!analysis.property.perThread || analysis.property.hasObject())
      return false;
    bool stays = false;
    for (const Finding *finding : evidence.findings)
      if (const Configuration last = after(finding->effect, state);
          last && finding->kind == Finding::Outcome) {
        if (last != state)
          return false;
        stays = true;
      }
    return stays;
  }

  /// Those in which the declared events may happen; empty without any.
  std::vector<Configuration> entriesWithPromises() const {
    std::vector<Configuration> allowed;
    if (!evidence.promises.empty())
      llvm::copy_if(
          entries, std::back_inserter(allowed), [&](Configuration entry) {
            return acceptor.step(entry, evidence.promises.front().event).kind ==
                   Transition::Moves;
          });
    return allowed;
  }

  bool breaksPromise(const Instanced &outcome) const {
    const Finding &finding = *outcome.finding;
    if (evidence.promises.empty() || finding.parting->isAbrupt)
      return false;
    const Configuration promised = promisedState(
        acceptor, evidence.promises, outcome.entry, finding.parting->result);
    if (!promised || !evidence.promises.front().isOnStandIn)
      return promised && promised != outcome.state;
    // A lock may be switched off.
    return finding.effect.hasMoved &&
           accepts(promised) != accepts(outcome.state);
  }

  void addNeeds() {
    if (!evidence.promises.empty() || analysis.property.unfinishedAnywhere)
      return;
    const auto *stray =
        llvm::find_if(llvm::ArrayRef(opinion.claims), [](const Claim &claim) {
          return claim.kind == Claim::Needs;
        });
    const bool strays = stray != llvm::ArrayRef(opinion.claims).end();
    const Claim like = strays ? *stray : Claim{Claim::Needs};
    std::vector<Claim> refusals;
    // A surplus release is best shown where it stands.
    for (const Instanced &error : errors.front())
      if (error.kind == Finding::BadEvent &&
          (strays ? error.finding->effect.hasMoved
                  : analysis.property.perThread))
        refusals.emplace_back(like).main = error;
    if (refusals.empty())
      return;
    llvm::erase_if(opinion.claims, [](const Claim &claim) {
      return claim.kind == Claim::Needs;
    });
    llvm::append_range(opinion.claims, refusals);
  }

  /// No one state suits all paths, but the arguments may say which is needed.
  void judgeByArguments() {
    for (const Configuration entry : entries)
      judgeRest(entry);
    addNeeds();
    if (!analysis.property.perThread && !analysis.property.unfinishedAnywhere)
      opinion.claims.push_back({Claim::Varies, errors.front().front()});
  }

  Opinion judgeKnown() {
    opinion.entry = acceptor.start();
    std::vector<Instanced> outcomes;
    for (const Finding *finding : evidence.findings) {
      const Instanced seen{
          finding, finding->kind, opinion.entry,
          finding->effect.from == Effect::Untouched
              ? opinion.entry
              : configurationAfter(terms, evidence.automaton, finding->effect)};
      if (finding->isError() && evidence.arePossible(finding))
        opinion.charges.push_back({Charge::Error, seen});
      else if (finding->kind == Finding::Gap)
        leaveOpen(finding->text, seen);
      else if (finding->kind == Finding::Outcome && finding->effect.isKnown &&
               evidence.root.kind == Root::Callable)
        outcomes.push_back(seen);
    }
    findOwnClaims(evidence, outcomes, opinion);
    return std::move(opinion);
  }

  void leaveOpen(std::string reason, const Instanced &about) {
    opinion.charges.push_back(
        {.kind = Charge::Open, .main = about, .reason = std::move(reason)});
  }

  /// Whether a deeper stack on entry might avoid the error.
  bool runsOut(const Instanced &error) const {
    return pushdown && error.kind == Finding::BadEvent &&
           pushdown->stackOf(error.state).empty();
  }

  /// A helper may count on its callers, which are judged in their turn.
  bool beginsWithoutLocks() const {
    if (!analysis.property.observesLocks || evidence.isCallee)
      return false;
    ++analysis.users.questions;
    return !analysis.ownUsers.isCalledInSight(evidence.root.function);
  }

  /// A stack needs at least what the paths take from it.
  void findEntries() {
    if (beginsWithoutLocks()) {
      entries = {acceptor.start()};
      return;
    }
    entries = pushdown && pushdown->isBalance() ? std::vector{acceptor.start()}
                                                : acceptor.entryCandidates();
    if (!pushdown || !pushdown->isBalance())
      return;
    for (size_t next = 0; next < entries.size(); ++next)
      for (const Instanced &error : errorsFrom(entries[next])) {
        if (!runsOut(error))
          continue;
        for (const StateDiagram::Edge &edge : pushdown->diagram().edges) {
          if (edge.event != error.finding->event || !edge.top ||
              edge.kind != Transition::Moves)
            continue;
          std::vector<StackSymbol> stack = pushdown->stackOf(error.entry);
          stack.insert(stack.begin(), edge.top);
          const Configuration deeper = pushdown->configuration(0, stack);
          if (llvm::is_contained(entries, deeper))
            continue;
          isCut |= entries.size() > MaxDeeperStates;
          if (!isCut)
            entries.push_back(deeper);
        }
      }
  }

  /// Where the effect leads from `entry`; none if it does not begin there. A
  /// count that is no constant takes all that it can.
  Configuration after(const Effect &effect, Configuration entry) const {
    if (effect.from == Effect::Untouched)
      return entry;
    if (!pushdown)
      return effect.from == entry.index ? Configuration(effect.to)
                                        : Configuration();
    if (effect.from != PushdownAutomaton::stateIn(entry))
      return {};
    std::vector<StackSymbol> stack = pushdown->stackOf(entry);
    for (const Symbols &run : effect.popped) {
      const auto count = terms.constantValue(run.count);
      int64_t taken = 0;
      for (; !stack.empty() && stack.back() == run.symbol && taken != count;
           ++taken)
        stack.pop_back();
      if (taken == 0 || taken != count.value_or(taken))
        return {};
    }
    if (effect.isGrounded && !stack.empty())
      return {};
    llvm::append_range(stack, pushdown->stackOf(configurationAfter(
                                  terms, evidence.automaton, effect)));
    return pushdown->configuration(effect.to, stack);
  }

  bool varies(const Effect &effect) const {
    return !effect.isNeutral() &&
           llvm::any_of(
               llvm::concat<const Symbols>(effect.popped, effect.pushed),
               [&](const Symbols &run) {
                 return !terms.constantValue(run.count);
               });
  }

  /// Whether a callee that is judged alone is short and only opens or only
  /// closes.
  bool mayBeWrapper() const {
    const FunctionId function = evidence.root.function;
    if (!evidence.isCallee || !pushdown)
      return evidence.isCallee;
    bool opens = false;
    bool closes = false;
    for (const StateDiagram::Edge &edge : pushdown->diagram().edges)
      if (analysis.calls.reach(function).events.test(edge.event.index)) {
        opens |= static_cast<bool>(edge.pushed);
        closes |= edge.pops;
      }
    return !(opens && closes) &&
           analysis.program.body(function).nodes.size() <= MaxWrapperNodes;
  }

  bool mustBeNeutral() const {
    const std::string &name = analysis.program[evidence.root.function].name;
    return analysis.property.neutral && !mayBeWrapper() &&
           !isConstructor(name) && !isDestructor(name) &&
           analysis.calls.isSearched(evidence.root.function) &&
           llvm::none_of(analysis.property.neutralExceptions,
                         [&](const auto &one) { return one.matches(name); });
  }

  bool isLeftWrongly(const Instanced &outcome) const {
    if (outcome.finding->parting->endsThread)
      return !accepts(outcome.state) && outcome.finding->effect.hasMoved;
    if (evidence.root.kind == Root::Callable || !accepts(outcome.entry))
      return outcome.state != outcome.entry && mustBeNeutral();
    return !accepts(outcome.state) && !(evidence.root.kind == Root::Main &&
                                        analysis.property.unfinishedAtExit);
  }

  Errors errorsFrom(Configuration entry) const {
    Errors found;
    Errors shallow;
    Errors doubtful;
    for (const Finding *finding : evidence.findings) {
      Instanced seen{finding, finding->kind, entry,
                     after(finding->effect, entry)};
      if (!seen.state || finding->kind == Finding::Gap)
        continue;
      if (finding->kind == Finding::Outcome) {
        const bool isBroken = breaksPromise(seen);
        if (varies(finding->effect) || !(isBroken || isLeftWrongly(seen)))
          continue;
        seen.kind = isBroken ? Finding::Broken : Finding::Unfinished;
      } else if (pushdown && finding->kind == Finding::BadEvent &&
                 finding->effect.pushed.empty() &&
                 acceptor.step(seen.state, finding->event).kind ==
                     Transition::Moves) {
        continue;
      }
      if (evidence.arePossible(finding))
        (evidence.isDoubtful(*finding) ? doubtful
         : runsOut(seen)               ? shallow
                                       : found)
            .push_back(seen);
    }
    llvm::append_range(found, llvm::concat<Instanced>(shallow, doubtful));
    return found;
  }

  /// What can still be wrong when no event is.
  std::vector<Instanced> judgeRest(Configuration entry) {
    std::vector<Instanced> outcomes;
    for (const Finding *finding : evidence.findings) {
      const Instanced seen{finding, finding->kind, entry,
                           after(finding->effect, entry)};
      if (seen.state && finding->kind == Finding::Gap)
        leaveOpen(finding->text, seen);
      else if (seen.state && finding->kind == Finding::Outcome &&
               varies(finding->effect))
        leaveOpen("{} is left at a depth that varies", seen);
      else if (seen.state && finding->kind == Finding::Outcome &&
               !finding->parting->endsThread)
        outcomes.push_back(seen);
    }
    if (evidence.promises.empty())
      findClaims(evidence, entry, outcomes, opinion);
    return outcomes;
  }

  bool addFlags(Facts &flags, const Finding &error) const {
    return llvm::all_of(error.guard.all(), [&](const Fact &fact) {
      return !(isAboutFlag(terms, fact) ||
               (heedsOwnFlags && evidence.isOwnFlag(fact.term))) ||
             flags.restrict(terms, fact.term, fact.values);
    });
  }

  static std::vector<const Finding *> findingsOf(const Errors &chosen) {
    std::vector<const Finding *> all;
    for (const Instanced &error : chosen)
      all.push_back(error.finding);
    return all;
  }

  /// Looks for one error in each state, all under the same arguments.
  bool findRefutation(Errors &chosen, const Facts &flags) {
    if (chosen.size() == errors.size()) {
      if (evidence.arePossible(findingsOf(chosen)))
        return true;
      ++jointChecks;
      return false;
    }
    for (const Instanced &error : errors[chosen.size()]) {
      if (++combinations > MaxCombinations || jointChecks > MaxJointChecks)
        return false;
      Facts both = flags;
      if (!addFlags(both, *error.finding))
        continue;
      chosen.push_back(error);
      if (findRefutation(chosen, both))
        return true;
      chosen.pop_back();
    }
    return false;
  }

  /// A flag that the function keeps, as in `if (!ready) start();`, may well say
  /// which state the object is in.
  void blameUnlessMirrored(Errors chosen) {
    if (!evidence.isOwnFlag)
      return blame(std::move(chosen));
    heedsOwnFlags = true;
    Facts flags;
    if (llvm::all_of(chosen, [&](const Instanced &error) {
          return addFlags(flags, *error.finding);
        }))
      return blame(std::move(chosen));
    if (Errors others; findRefutation(others, {}))
      return blame(std::move(others));
    leaveOpen(
        "the state that {} needs depends on a flag that the function sets",
        chosen.front());
  }

  static bool isOfOwnMaking(const Instanced &error) {
    return error.kind == Finding::BadEvent && error.finding->effect.hasMoved;
  }

  /// Reports the errors of the state that explains the most events. A lock is
  /// taken to begin in the first state that suits the events that come first.
  void blame(Errors chosen) {
    const auto eventsBefore = [&](const Instanced &error) {
      return evidence.eventsOf(*error.finding) +
             (error.kind == Finding::BadEvent ? 0 : 1);
    };
    const auto progress = [&](const Instanced &error) {
      return std::tuple(error.kind != Finding::Vacuous, eventsBefore(error),
                        isOfOwnMaking(error));
    };
    size_t worst = llvm::max_element(chosen,
                                     [&](const auto &a, const auto &b) {
                                       return progress(a) < progress(b);
                                     }) -
                   chosen.begin();
    if (analysis.property.perThread)
      worst = std::min<size_t>(worst, llvm::find_if(chosen, isOfOwnMaking) -
                                          chosen.begin());
    const bool isShallow = acceptor.power() != Acceptor::Power::Finite;
    // A surplus closer is best shown where it stands.
    if (isShallow && chosen[worst].kind != Finding::BadEvent &&
        acceptor.acceptance(chosen[worst].state) == Acceptance::Accepts)
      worst = 0;
    if ((isCut && runsOut(chosen.back())) ||
        (isShallow && !(pushdown && pushdown->isBalance()) && worst != 0 &&
         chosen[worst].kind == Finding::BadEvent &&
         !(pushdown && !chosen[worst].finding->effect.pushed.empty())))
      return leaveOpen("the state that {} needs on entry is deeper than those "
                       "tried",
                       chosen[worst]);
    const Instanced first = chosen[worst];
    opinion.charges.push_back({Charge::Error, first, {}, findingsOf(chosen)});
    // Another of its errors is a defect too if no other state avoids it.
    for (const Instanced &error : errors[worst])
      if (error.finding != first.finding && error.kind != Finding::Vacuous &&
          (beginsWithoutLocks() ||
           (error.finding->effect.hasMoved &&
            eventsBefore(error) >= eventsBefore(first))))
        opinion.charges.push_back({Charge::Error, error, {}, {}});
  }

  const Evidence &evidence;
  Analysis &analysis;
  Terms &terms;
  Acceptor &acceptor;
  PushdownAutomaton *pushdown;
  Opinion opinion;
  std::vector<Configuration> entries;
  /// Deeper entries may suit.
  bool isCut = false;
  bool heedsOwnFlags = false;
  /// In the order of the entries.
  std::vector<Errors> errors;
  unsigned combinations = 0, jointChecks = 0;
};

} // namespace

Opinion judgeObject(const Evidence &evidence) {
  if (evidence.analysis.property.isCounted)
    return judgeCounts(evidence);
  return ContractJudge(evidence).judge();
}

} // namespace pathverify
