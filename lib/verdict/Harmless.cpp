#include "verdict/Harmless.h"

#include "verdict/Contracts.h"
#include "verdict/Holders.h"
#include "verdict/Promises.h"
#include "llvm/ADT/SetOperations.h"

namespace pathverify {

/// Past this many calls a summary is asked for, which keeps the stack small.
constexpr unsigned MaxPassiveDepth = 32;

static bool isPlainlyFinite(const Protocol &property) {
  return property.variants.empty() &&
         property.acceptor->power() == Acceptor::Power::Finite;
}

bool staysAtStart(Analysis &analysis, FunctionId root) {
  const Protocol &property = analysis.property;
  Acceptor &acceptor = *property.acceptor;
  const Reach &reach = analysis.calls.reach(root);
  return isPlainlyFinite(property) && !property.neutral &&
         !reach.takesObjects && analysis.hasHandles &&
         acceptor.acceptance(acceptor.start()) == Acceptance::Accepts &&
         keeps(acceptor, acceptor.start(), analysis.calls.eventsLedTo(root));
}

Harmless::Harmless(Analysis &analysis)
    : analysis(analysis), acceptor(*analysis.property.acceptor),
      states(analysis.hasHandles && !analysis.property.perThread &&
                     isPlainlyFinite(analysis.property)
                 ? acceptor.entryCandidates()
                 : std::vector{acceptor.start()}) {
  states.resize(
      std::min<size_t>(states.size(), std::numeric_limits<States>::digits));
  if (!analysis.hasHandles)
    for (size_t body = 0; body <= analysis.property.variants.size(); ++body)
      brackets.emplace_back(analysis, *analysis.automaton(body).acceptor);
}

bool Harmless::pairsUp(FunctionId function) {
  return !brackets.empty() && analysis.calls.isSearched(function) &&
         llvm::all_of(brackets,
                      [&](Brackets &each) { return each.pairUp(function); });
}

/// Whether every state allows all its events, and may be the last.
static bool refusesNothing(Analysis &analysis, FunctionId root) {
  const Protocol &property = analysis.property;
  if (analysis.judgesEnds || analysis.calls.reach(root).takesObjects ||
      !property.needSuccess.empty())
    return false;
  Acceptor &acceptor = *property.acceptor;
  const llvm::SmallBitVector &events = analysis.calls.eventsLedTo(root);
  return llvm::all_of(acceptor.entryCandidates(), [&](Configuration state) {
    return llvm::all_of(events.set_bits(), [&](unsigned event) {
      return acceptor.step(state, EventId(event)).kind == Transition::Moves;
    });
  });
}

bool Harmless::contains(const Root &root) {
  return analysis.rules.interrupts.empty() &&
         acceptor.power() != Acceptor::Power::General &&
         acceptor.acceptance(acceptor.start()) == Acceptance::Accepts &&
         (analysis.property.perThread ||
          !analysis.calls.reach(root.function).startsThread) &&
         !hasPromises(analysis, root.function) &&
         (refusesNothing(analysis, root.function) || pairsUp(root.function) ||
          (restingStates(root.function) != 0 && !leadsToDrop(root.function)));
}

bool Harmless::leadsToDrop(FunctionId root) {
  if (!droppers) {
    droppers.emplace();
    const llvm::ArrayRef<FunctionId> users = analysis.ownUsers.withEvents();
    // Only what the program opens can it own.
    if (llvm::any_of(users, [&](FunctionId user) {
          return analysis.calls.reach(user).makesObjects;
        }))
      for (const FunctionId user : users)
        if (!droppers->contains(user) && mayDropHandle(analysis, user))
          llvm::set_union(*droppers, analysis.ownUsers.leadingTo(user));
  }
  return droppers->contains(root);
}

Harmless::States Harmless::restingStatesOfEvents(const Reach &reach) const {
  States resting = 0;
  if (isPlainlyFinite(analysis.property) && !reach.makesObjects)
    for (const auto [index, state] : llvm::enumerate(states))
      if (keeps(acceptor, state, reach.events))
        resting |= States{1} << index;
  return resting;
}

Harmless::States Harmless::restingStatesOfSummary(FunctionId function) const {
  const Summary &summary =
      analysis.summaries.summaryOf(analysis, {function, analysis.propertyId});
  // A caller may pass one object for two, or one that has a trait.
  const bool takesObjects =
      llvm::any_of(summary.subjects, [&](const Subject &subject) {
        return summary.dependsOnArguments(subject.identity);
      });
  if (summary.isDelicate() || !summary.wishes.empty() ||
      (takesObjects &&
       (summary.subjects.size() > 1 || !analysis.property.variants.empty())))
    return 0;
  States resting = 0;
  for (const auto [index, state] : llvm::enumerate(states))
    if (llvm::none_of(summary.findings, [&](const Finding &finding) {
          return finding.variant != 0 ||
                 finding.effect.from == Effect::Untouched ||
                 finding.effect.from == (acceptor.asPushdown()
                                             ? PushdownAutomaton::stateIn(state)
                                             : state.index);
        }))
      resting |= States{1} << index;
  return resting;
}

Harmless::States Harmless::restingStates(FunctionId function, unsigned depth) {
  if (const auto found = known.find(function); found != known.end())
    return found->second;
  CallGraph &calls = analysis.calls;
  const Reach &reach = calls.reach(function);
  States resting = restingStatesOfEvents(reach);
  if (resting != 0 || !calls.isSearched(function))
    return known[function] = resting;
  const std::vector<FunctionId> callees = calls.eventfulCallees(function);
  if (depth < MaxPassiveDepth && calls.cycleOf(function).empty() &&
      !reach.takesObjects &&
      llvm::all_of(
          callees,
          [&](FunctionId callee) {
            return calls.isSearched(callee) || restingStates(callee) != 0;
          })) {
    resting = ~States{0};
    for (const FunctionId callee : callees)
      resting &= resting != 0 ? restingStates(callee, depth + 1) : 0;
  }
  if (resting == 0 && depth > 0)
    resting = restingStatesOfSummary(function);
  // A root's own summary is not asked for here: its ruling does that.
  return depth > 0 || resting != 0 ? known[function] = resting : 0;
}

} // namespace pathverify
