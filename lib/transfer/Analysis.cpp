#include "transfer/Analysis.h"

namespace pathverify {

Automaton::Automaton(Acceptor &acceptor)
    : acceptor(&acceptor), pushdown(acceptor.asPushdown()) {
  for (const Configuration entry : acceptor.entryCandidates())
    if (const uint32_t state =
            pushdown ? PushdownAutomaton::stateIn(entry) : entry.index;
        !llvm::is_contained(entries, state))
      entries.push_back(state);
  for (uint32_t state = 0;
       pushdown && state < pushdown->diagram().states.size(); ++state)
    if (!llvm::is_contained(entries, state))
      entries.push_back(state);
}

static bool returnsObjects(const Protocol &property) {
  return property.hasPattern([](const CallPattern &pattern) {
    return pattern.object == CallPattern::ObjectPlace::Result;
  });
}

static bool hasOrderedLocks(const RuleSet &rules, const Protocol &property) {
  return !property.lockEvents.empty() &&
         (property.isAcyclic || !property.observesLocks) &&
         llvm::any_of(rules.protocols, std::mem_fn(&Protocol::isAcyclic));
}

static bool mayEndWrongly(const Protocol &property) {
  Acceptor &acceptor = *property.acceptor;
  return property.neutral || property.isCounted || !property.variants.empty() ||
         acceptor.power() != Acceptor::Power::Finite ||
         !llvm::all_of(acceptor.entryCandidates(), [&](Configuration state) {
           return acceptor.acceptance(state) == Acceptance::Accepts;
         });
}

static EventId dereferenceIn(const Protocol &property) {
  for (const auto [index, event] : llvm::enumerate(property.events))
    for (const CallPattern &pattern : event.patterns)
      if (pattern.form == CallPattern::Form::Attribute &&
          pattern.name.text == "dereferences")
        return EventId(index);
  return {};
}

Analysis::Analysis(Program &program, const RuleSet &rules,
                   const Options &options, ProtocolId property,
                   TraceFlowGraph &graph, Summaries &summaries)
    : program(program), rules(rules), options(options), propertyId(property),
      property(rules[property]),
      hasHandles(returnsObjects(rules[property]) || rules[property].isCounted),
      followsLocking(hasOrderedLocks(rules, rules[property])),
      judgesEnds(mayEndWrongly(rules[property])),
      followsTexts(
          llvm::any_of(rules.protocols, std::mem_fn(&Protocol::matchesTexts))),
      dereference(dereferenceIn(rules[property])),
      calls(program, rules, property), graph(graph), summaries(summaries) {}

bool Analysis::isEventful(FunctionId function) {
  const Reach &reach = calls.reach(function);
  return reach.hasEvents() || reach.otherBindings ||
         (!property.hasObject() && calls.leadsToEvents(function));
}

bool Analysis::isEventful(const Call &call) {
  const auto hasEvents = [&](FunctionId function) {
    return function && calls.reach(function).hasEvents();
  };
  return hasEvents(call.callee) || hasEvents(call.namedAs) ||
         llvm::any_of(call.candidates, hasEvents);
}

const llvm::BitVector &Analysis::eventsAhead(FunctionId function) {
  const auto [known, isNew] = aheadOfEvents.try_emplace(function);
  llvm::BitVector &ahead = known->second;
  if (!isNew)
    return ahead;
  const FunctionGraph &own = graph.graphOf(function);
  ahead.resize(own.body.nodes.size());
  const auto isAhead = [&](NodeId next) { return ahead.test(next.index); };
  const auto matters = [&](const Node &node) {
    const auto *call = node.as<Call>();
    return call && (isEventful(*call) || !call->callbacks.empty() ||
                    (call->callee && (isEventful(call->callee) ||
                                      program[call->callee].isPhase)));
  };
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const NodeId id : llvm::reverse(own.loops.order()))
      if (const Node &node = own.body[id];
          !isAhead(id) &&
          (llvm::any_of(node.allSuccessors(), isAhead) || matters(node))) {
        ahead.set(id.index);
        hasGrown = true;
      }
  return ahead;
}

const Automaton &Analysis::automaton(uint8_t variant) {
  if (automata.empty()) {
    automata.emplace_back(*property.acceptor);
    for (const Protocol::Variant &other : property.variants)
      automata.emplace_back(*other.acceptor);
  }
  return automata[variant];
}

} // namespace pathverify
