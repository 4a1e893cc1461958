#include "verdict/Harmless.h"

namespace pathverify {

/// Past this many calls a summary is asked for, which keeps the stack small.
constexpr unsigned MaxPassiveDepth = 32;

/// Whether its objects are handles that calls make. Any other, such as a
/// variable, is known to begin in the start state.
static bool isAboutHandles(const Protocol &property) {
  return llvm::any_of(property.events, [](const Event &event) {
    return llvm::any_of(event.patterns, [](const CallPattern &pattern) {
      return pattern.object == CallPattern::ObjectPlace::Result;
    });
  });
}

static bool isPlainlyFinite(const Protocol &property) {
  return property.variants.empty() &&
         property.acceptor->power() == Acceptor::Power::Finite;
}

static bool leadsTo(Acceptor &acceptor, Configuration from,
                    const llvm::SmallBitVector &events, Configuration to) {
  return llvm::all_of(events.set_bits(), [&](unsigned event) {
    const Transition move = acceptor.step(from, EventId(event));
    return move.kind == Transition::Moves && move.next == to;
  });
}

bool onlyResets(Analysis &analysis, FunctionId root) {
  const Protocol &property = analysis.property;
  Acceptor &acceptor = *property.acceptor;
  const Reach &reach = analysis.calls.reach(root);
  return isPlainlyFinite(property) && !property.neutral &&
         !reach.takesObjects && isAboutHandles(property) &&
         acceptor.acceptance(acceptor.start()) == Acceptance::Accepts &&
         llvm::all_of(acceptor.entryCandidates(), [&](Configuration state) {
           return leadsTo(acceptor, state, analysis.calls.eventsLedTo(root),
                          acceptor.start());
         });
}

Harmless::Harmless(Analysis &analysis)
    : analysis(analysis), acceptor(*analysis.property.acceptor),
      states(isAboutHandles(analysis.property) &&
                     isPlainlyFinite(analysis.property)
                 ? acceptor.entryCandidates()
                 : std::vector{acceptor.start()}) {
  states.resize(
      std::min<size_t>(states.size(), std::numeric_limits<States>::digits));
}

bool Harmless::contains(const Root &root) {
  return acceptor.power() != Acceptor::Power::General &&
         acceptor.acceptance(acceptor.start()) == Acceptance::Accepts &&
         (analysis.property.perThread ||
          !analysis.calls.reach(root.function).startsThread) &&
         restingStates(root.function) != 0;
}

Harmless::States Harmless::restingStatesOfEvents(const Reach &reach) const {
  States resting = 0;
  if (isPlainlyFinite(analysis.property) && !reach.makesObjects)
    for (const auto [index, state] : llvm::enumerate(states))
      if (leadsTo(acceptor, state, reach.events, state))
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
