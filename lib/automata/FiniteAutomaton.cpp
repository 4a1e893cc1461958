#include "automata/FiniteAutomaton.h"

#include "automata/Reachable.h"

namespace pathverify {

static std::vector<bool> statesThatCanAccept(const StateDiagram &diagram) {
  std::vector<std::vector<unsigned>> predecessors(diagram.states.size());
  std::vector<unsigned> pending;
  for (const StateDiagram::Edge &edge : diagram.edges)
    if (edge.kind == Transition::Moves)
      predecessors[edge.to].push_back(edge.from);
    else if (edge.kind == Transition::ExceedsLimit)
      pending.push_back(edge.from);

  for (unsigned state = 0; state < diagram.states.size(); ++state)
    if (diagram.states[state].accepts)
      pending.push_back(state);

  std::vector<bool> found(diagram.states.size());
  while (!pending.empty()) {
    const unsigned state = pending.back();
    pending.pop_back();
    if (found[state])
      continue;
    found[state] = true;
    pending.insert(pending.end(), predecessors[state].begin(),
                   predecessors[state].end());
  }
  return found;
}

FiniteAutomaton::FiniteAutomaton(StateDiagram diagram)
    : drawn(std::move(diagram)), table(drawn.states.size() * drawn.eventCount),
      canAccept(statesThatCanAccept(drawn)) {
  for (size_t index = 0; index < drawn.edges.size(); ++index) {
    const StateDiagram::Edge &edge = drawn.edges[index];
    table[(edge.from * drawn.eventCount) + edge.event.index] = EdgeId(index);
  }
}

Transition FiniteAutomaton::step(Configuration from, EventId event) {
  const EdgeId id = table[(from.index * drawn.eventCount) + event.index];
  if (!id)
    return {.kind = Transition::Violates};
  const StateDiagram::Edge &edge = drawn.edges[id.index];
  if (edge.kind != Transition::Moves)
    return {.kind = edge.kind, .message = edge.message};
  return {.kind = canAccept[edge.to] ? Transition::Moves : Transition::Violates,
          .next = Configuration(edge.to)};
}

Acceptance FiniteAutomaton::acceptance(Configuration at) {
  return drawn.states[at.index].accepts ? Acceptance::Accepts
                                        : Acceptance::Rejects;
}

std::vector<Configuration> FiniteAutomaton::entryCandidates() {
  return nearestConfigurations(*this, drawn.eventCount, drawn.states.size());
}

std::string FiniteAutomaton::describe(Configuration at) {
  return drawn.states[at.index].name;
}

llvm::StringRef FiniteAutomaton::unfinishedMessage(Configuration at) {
  return drawn.states[at.index].unfinishedMessage;
}

} // namespace pathverify
