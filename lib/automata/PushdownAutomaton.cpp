#include "automata/PushdownAutomaton.h"

#include "automata/Reachable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

namespace pathverify {

/// Keeps the number of a configuration within an `Id`.
constexpr size_t MaxStacks = size_t{1} << 24;

PushdownAutomaton::PushdownAutomaton(StateDiagram diagram)
    : drawn(std::move(diagram)), table(drawn.states.size() * drawn.eventCount),
      exitTable(drawn.states.size() * (drawn.symbols.size() + 1)), stacks(1) {
  for (const auto [index, edge] : llvm::enumerate(drawn.edges))
    table[(edge.from * drawn.eventCount) + edge.event.index].push_back(index);
  findExits();
  for (unsigned state = 0; state < drawn.states.size(); ++state)
    stacks[0].viable[state] = exits(state, StackSymbol()).any();
}

PushdownAutomaton::StateSet &PushdownAutomaton::exits(unsigned state,
                                                      StackSymbol top) {
  const size_t row = top ? top.index + 1 : 0;
  return exitTable[(row * drawn.states.size()) + state];
}

bool PushdownAutomaton::isFinal(StackSymbol symbol) const {
  return llvm::none_of(drawn.edges, [&](const StateDiagram::Edge &edge) {
    return edge.pops && edge.top == symbol;
  });
}

void PushdownAutomaton::findExits() {
  for (const auto [index, state] : llvm::enumerate(drawn.states))
    exits(index, StackSymbol())[index] = state.accepts;

  for (bool grew = true; grew;) {
    grew = false;
    for (const StateDiagram::Edge &edge : drawn.edges) {
      if (edge.kind != Transition::Moves &&
          edge.kind != Transition::ExceedsLimit)
        continue;
      grew |= addExits(edge, edge.top);
      for (size_t top = 0; !edge.top && top < drawn.symbols.size(); ++top)
        grew |= addExits(edge, StackSymbol(top));
    }
  }
}

bool PushdownAutomaton::addExits(const StateDiagram::Edge &edge,
                                 StackSymbol top) {
  // Where the run can be once what the edge pushes is gone again.
  const StateSet resumed =
      edge.pushed ? exits(edge.to, edge.pushed) : StateSet().set(edge.to);
  StateSet &known = exits(edge.from, top);
  const StateSet before = known;
  if (edge.kind == Transition::ExceedsLimit)
    known.set();
  else if (edge.pops)
    known |= resumed;
  else if (!edge.pushed)
    known |= exits(edge.to, top);
  else
    for (unsigned state = 0; state < drawn.states.size(); ++state)
      if (resumed[state])
        known |= exits(state, top);
  return known != before;
}

PushdownAutomaton::StackId PushdownAutomaton::push(StackId below,
                                                   StackSymbol symbol) {
  const auto [entry, isNew] =
      stackIds.try_emplace({below, symbol}, StackId(stacks.size()));
  if (isNew) {
    Stack stack{below, symbol, stacks[below.index].depth + 1, {}};
    for (unsigned state = 0; state < drawn.states.size(); ++state)
      stack.viable[state] =
          (exits(state, symbol) & stacks[below.index].viable).any();
    stacks.push_back(stack);
  }
  return entry->second;
}

const StateDiagram::Edge *PushdownAutomaton::edgeFor(Configuration from,
                                                     EventId event) const {
  return edgeFor(stateIn(from), stacks[stackIn(from).index].top, event);
}

const StateDiagram::Edge *PushdownAutomaton::edgeFor(unsigned state,
                                                     StackSymbol top,
                                                     EventId event) const {
  for (const unsigned index : table[(state * drawn.eventCount) + event.index])
    if (const StateDiagram::Edge &edge = drawn.edges[index];
        !edge.top || edge.top == top)
      return &edge;
  return nullptr;
}

bool PushdownAutomaton::looksAtStack(unsigned state, EventId event) const {
  return llvm::any_of(
      table[(state * drawn.eventCount) + event.index],
      [&](unsigned edge) { return bool(drawn.edges[edge].top); });
}

bool PushdownAutomaton::isViable(unsigned state,
                                 llvm::ArrayRef<StackSymbol> stack,
                                 bool isWhole) const {
  if (allowsAnyEnd)
    return true;
  const size_t count = drawn.states.size();
  StateSet viable;
  for (unsigned below = 0; below < count; ++below)
    viable[below] = !isWhole || exitTable[below].any();
  for (const StackSymbol symbol : stack) {
    const StateSet lower = viable;
    for (unsigned each = 0; each < count; ++each)
      viable[each] =
          (exitTable[((symbol.index + 1) * count) + each] & lower).any();
  }
  return viable[state];
}

Configuration
PushdownAutomaton::configuration(unsigned state,
                                 llvm::ArrayRef<StackSymbol> stack) {
  StackId id(0);
  for (const StackSymbol symbol : stack)
    id = push(id, symbol);
  return Configuration((id.index * MaxStates) + state);
}

Transition PushdownAutomaton::step(Configuration from, EventId event) {
  const StateDiagram::Edge *edge = edgeFor(from, event);
  if (!edge)
    return {.kind = Transition::Violates};
  if (edge->kind != Transition::Moves)
    return {.kind = edge->kind, .message = edge->message};

  StackId stack = stackIn(from);
  if (edge->pops)
    stack = stacks[stack.index].below;
  if (edge->pushed) {
    if (stacks[stack.index].depth == MaxDepth)
      return {.kind = Transition::ExceedsLimit,
              .message = "the nesting is more than 64 deep"};
    if (stacks.size() == MaxStacks)
      return {.kind = Transition::ExceedsLimit,
              .message = "the events nest in too many ways"};
    stack = push(stack, edge->pushed);
  }
  if (!allowsAnyEnd && !stacks[stack.index].viable[edge->to])
    return {.kind = Transition::Violates};
  return {.next = Configuration((stack.index * MaxStates) + edge->to)};
}

Acceptance PushdownAutomaton::acceptance(Configuration at) {
  return stackIn(at).index == 0 && drawn.states[stateIn(at)].accepts
             ? Acceptance::Accepts
             : Acceptance::Rejects;
}

std::vector<Configuration> PushdownAutomaton::entryCandidates() {
  // Room for all that one event leads to, and a little more.
  constexpr size_t Spare = 4, Distance = 3;
  return nearestConfigurations(
      *this, drawn.eventCount,
      drawn.states.size() + drawn.symbols.size() + Spare, Distance);
}

std::vector<StackSymbol> PushdownAutomaton::stackOf(Configuration at) const {
  std::vector<StackSymbol> symbols;
  for (StackId id = stackIn(at); id.index != 0; id = stacks[id.index].below)
    symbols.push_back(stacks[id.index].top);
  std::reverse(symbols.begin(), symbols.end());
  return symbols;
}

std::string PushdownAutomaton::describe(Configuration at) {
  const std::string &name = drawn.states[stateIn(at)].name;
  const std::vector<StackSymbol> stack = stackOf(at);
  if (!name.empty())
    return stack.size() < 2 ? name
                            : name + " " + llvm::utostr(stack.size()) + " deep";
  if (stack.empty())
    return "balanced";
  constexpr size_t MostNamed = 3;
  if (stack.size() > MostNamed)
    return "inside '" + drawn.symbols[stack.back().index] + "', " +
           llvm::utostr(stack.size()) + " deep";
  const auto quoted = llvm::map_range(stack, [&](StackSymbol symbol) {
    return "'" + drawn.symbols[symbol.index] + "'";
  });
  return "inside " + llvm::join(llvm::to_vector(quoted), ", ");
}

llvm::StringRef PushdownAutomaton::unfinishedMessage(Configuration at) {
  return drawn.states[stateIn(at)].unfinishedMessage;
}

StateDiagram balancedDiagram(llvm::ArrayRef<BalancedPair> pairs,
                             llvm::ArrayRef<std::string> eventNames) {
  StateDiagram diagram{.eventCount = static_cast<unsigned>(eventNames.size()),
                       .states = {{.accepts = true}}};
  std::vector<StackSymbol> symbolOf(eventNames.size());
  std::vector<bool> closes(eventNames.size());
  for (const auto [opener, closer] : pairs) {
    StackSymbol &symbol = symbolOf[opener.index];
    if (!symbol) {
      symbol = StackSymbol(diagram.symbols.size());
      diagram.symbols.push_back(eventNames[opener.index]);
    }
    closes[closer.index] = true;
    diagram.edges.push_back({.event = closer, .top = symbol, .pops = true});
  }
  for (const auto [event, symbol] : llvm::enumerate(symbolOf))
    if (!closes[event])
      diagram.edges.push_back({.event = EventId(event), .pushed = symbol});
  return diagram;
}

} // namespace pathverify
