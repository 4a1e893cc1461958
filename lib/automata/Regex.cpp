#include "automata/Regex.h"

#include "automata/FiniteAutomaton.h"
#include "automata/Minimise.h"
#include "automata/Reachable.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <optional>

namespace pathverify {
namespace {

constexpr size_t MaxNfaNodes = size_t{8} * FiniteAutomaton::MaxStates;
/// Few states may still be slow to find, if each is a large set.
constexpr size_t MaxNodeVisits = 8'000'000;

/// A nondeterministic automaton, built from its end towards its start.
class Nfa {
public:
  /// The sorted nodes that read an event or accept.
  using Subset = std::vector<unsigned>;
  static constexpr unsigned Final = 0;

  explicit Nfa(const Regex &regex) : nodes(1) { first = build(regex, Final); }

  bool isTooLarge() const {
    return nodes.size() > MaxNfaNodes || visits > MaxNodeVisits;
  }
  Subset start() { return closure({first}); }

  Subset step(const Subset &from, size_t event) {
    std::vector<unsigned> targets;
    visits += from.size();
    for (const unsigned node : from)
      if (nodes[node].reads && nodes[node].reads->test(event))
        targets.push_back(nodes[node].next.front());
    return closure(std::move(targets));
  }

private:
  struct Node {
    /// Null if the node moves on without an event.
    const llvm::SmallBitVector *reads = nullptr;
    llvm::SmallVector<unsigned, 2> next;
    size_t lastClosure = 0;
  };

  unsigned add(Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }

  /// The node from which `regex` is read, to go on at `then`.
  unsigned build(const Regex &regex, unsigned then) {
    ++visits;
    if (isTooLarge())
      return then;
    switch (regex.kind) {
    case Regex::OneOf:
      return add({.reads = &regex.events, .next = {then}});
    case Regex::Sequence:
      for (const Regex &part : llvm::reverse(regex.operands))
        then = build(part, then);
      return then;
    case Regex::Choice: {
      Node fork;
      for (const Regex &option : regex.operands)
        fork.next.push_back(build(option, then));
      return add(std::move(fork));
    }
    case Regex::Repeat:
      return buildRepeat(regex, then);
    }
    llvm_unreachable("every kind is handled");
  }

  unsigned buildRepeat(const Regex &regex, unsigned then) {
    const Regex &body = regex.operands.front();
    unsigned entry = then;
    if (regex.most == Regex::Unbounded) {
      entry = add({.next = {then}});
      const unsigned again = build(body, entry);
      nodes[entry].next.push_back(again);
    } else {
      for (unsigned n = regex.least; n < regex.most && !isTooLarge(); ++n)
        entry = add({.next = {then, build(body, entry)}});
    }
    for (unsigned n = 0; n < regex.least && !isTooLarge(); ++n)
      entry = build(body, entry);
    return entry;
  }

  Subset closure(std::vector<unsigned> pending) {
    Subset found;
    ++closures;
    while (!pending.empty()) {
      const unsigned index = pending.back();
      pending.pop_back();
      ++visits;
      Node &node = nodes[index];
      if (std::exchange(node.lastClosure, closures) == closures)
        continue;
      if (node.reads || index == Final)
        found.push_back(index);
      else
        llvm::append_range(pending, node.next);
    }
    llvm::sort(found);
    return found;
  }

  std::vector<Node> nodes;
  unsigned first = Final;
  size_t closures = 0;
  size_t visits = 0;
};

} // namespace

static std::optional<TransitionTable>
determinise(Nfa &nfa, Quantifier quantifier, size_t eventCount) {
  std::map<Nfa::Subset, unsigned> numbers;
  std::vector<const Nfa::Subset *> subsets;
  const auto number = [&](Nfa::Subset subset) {
    const auto [entry, isNew] =
        numbers.try_emplace(std::move(subset), subsets.size());
    if (isNew)
      subsets.push_back(&entry->first);
    return entry->second;
  };

  TransitionTable table;
  number(nfa.start());
  while (table.size() < subsets.size()) {
    const Nfa::Subset &subset = *subsets[table.size()];
    const bool matches = llvm::is_contained(subset, Nfa::Final);
    TableRow row{.accepts = matches == (quantifier == Quantifier::All)};
    for (size_t event = 0; event < eventCount; ++event)
      row.next.push_back(number(nfa.step(subset, event)));
    table.push_back(std::move(row));
    if (nfa.isTooLarge() || subsets.size() > FiniteAutomaton::MaxStates)
      return std::nullopt;
  }
  return table;
}

/// Numbers the states breadth first, and names each after its shortest word.
static StateDiagram draw(const TransitionTable &table,
                         llvm::ArrayRef<std::string> eventNames) {
  StateDiagram diagram{.eventCount = static_cast<unsigned>(eventNames.size())};
  Arrivals arrivals(eventNames);
  std::vector<Configuration> numbers(table.size());
  numbers[0] = Configuration(0);
  std::vector<unsigned> order = {0};
  for (unsigned from = 0; from < order.size(); ++from) {
    const TableRow &row = table[order[from]];
    diagram.states.push_back(
        {arrivals.describe(Configuration(from)), row.accepts});
    for (const auto [event, target] : llvm::enumerate(row.next)) {
      if (!numbers[target]) {
        numbers[target] = arrivals.add(Configuration(from), EventId(event));
        order.push_back(target);
      }
      diagram.edges.push_back({from, EventId(event), numbers[target].index});
    }
  }
  return diagram;
}

llvm::Expected<StateDiagram> compile(const Regex &regex, Quantifier quantifier,
                                     llvm::ArrayRef<std::string> eventNames) {
  Nfa nfa(regex);
  const auto table = determinise(nfa, quantifier, eventNames.size());
  if (!table)
    return llvm::createStringError(
        "the expression is too large: an automaton may have at most " +
        llvm::Twine(FiniteAutomaton::MaxStates) + " states");
  return draw(minimise(*table), eventNames);
}

} // namespace pathverify
