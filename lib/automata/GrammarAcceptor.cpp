#include "automata/GrammarAcceptor.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

static bool usesOnly(const Grammar::Rule &rule,
                     const std::vector<bool> &symbols) {
  return llvm::all_of(rule.body,
                      [&](Grammar::Symbol symbol) { return symbols[symbol]; });
}

/// `known`, and the symbols that derive a string of those.
static std::vector<bool> derivingOnly(const Grammar &grammar,
                                      std::vector<bool> known) {
  for (bool grew = true; grew;) {
    grew = false;
    for (const Grammar::Rule &rule : grammar.rules) {
      if (!known[rule.head] && usesOnly(rule, known)) {
        known[rule.head] = true;
        grew = true;
      }
    }
  }
  return known;
}

GrammarAcceptor::GrammarAcceptor(const Grammar &grammar)
    : arrivals(grammar.eventNames),
      goal(grammar.eventNames.size() + grammar.nonterminalCount) {
  rulesOf.resize(goal + 1);
  nullable = derivingOnly(grammar, std::vector<bool>(goal));

  // Without the rules that derive no word, any item can still be completed.
  std::vector<bool> events(grammar.eventNames.size(), true);
  events.resize(goal);
  const std::vector<bool> productive = derivingOnly(grammar, events);
  addRule({goal, {static_cast<Grammar::Symbol>(grammar.eventNames.size())}});
  for (const Grammar::Rule &rule : grammar.rules)
    if (usesOnly(rule, productive))
      addRule(rule);

  // Prediction alone meets each dot once, which is within the limit.
  ItemSet first = close({{0, Configuration()}}).value_or(ItemSet());
  sets.push_back(
      &numbers.emplace(std::move(first), Configuration(0)).first->first);
}

void GrammarAcceptor::addRule(const Grammar::Rule &rule) {
  rulesOf[rule.head].push_back(dots.size());
  for (const Grammar::Symbol symbol : rule.body)
    dots.push_back({rule.head, symbol});
  dots.push_back({rule.head, std::nullopt});
}

void GrammarAcceptor::advance(Configuration from, Grammar::Symbol symbol,
                              std::vector<Item> &moved) const {
  for (const auto &[dot, origin] : sets[from.index]->waiting)
    if (dots[dot].next == symbol)
      moved.emplace_back(dot + 1, origin ? origin : from);
}

std::optional<GrammarAcceptor::ItemSet>
GrammarAcceptor::close(std::vector<Item> pending) const {
  ItemSet set;
  llvm::DenseSet<Item> seen;
  std::vector<bool> predicted(rulesOf.size());
  for (size_t work = 0; !pending.empty(); ++work) {
    if (work > MaxWorkPerEvent)
      return std::nullopt;
    const auto [dot, origin] = pending.back();
    pending.pop_back();
    if (!seen.insert({dot, origin}).second)
      continue;
    const auto &[head, next] = dots[dot];
    if (!next) {
      set.accepts |= head == goal;
      if (origin)
        advance(origin, head, pending);
      continue;
    }
    set.waiting.emplace_back(dot, origin);
    // This stands in for completing a rule in the set where it began.
    if (nullable[*next])
      pending.emplace_back(dot + 1, origin);
    if (!predicted[*next])
      for (const unsigned first : rulesOf[*next])
        pending.emplace_back(first, Configuration());
    predicted[*next] = true;
  }
  llvm::sort(set.waiting);
  return set;
}

Transition GrammarAcceptor::scan(Configuration from, EventId event) {
  std::vector<Item> moved;
  advance(from, event.index, moved);
  if (moved.empty())
    return {.kind = Transition::Violates};
  std::optional<ItemSet> set = close(std::move(moved));
  if (!set)
    return {.kind = Transition::ExceedsLimit,
            .message = "the grammar parses the events in too many ways"};
  if (const auto known = numbers.find(*set); known != numbers.end())
    return {.next = known->second};
  if (arrivals.length(from) == MaxEvents)
    return {.kind = Transition::ExceedsLimit,
            .message = "a path has more than 1024 events"};
  const Configuration next = arrivals.add(from, event);
  sets.push_back(&numbers.emplace(std::move(*set), next).first->first);
  return {.next = next};
}

Transition GrammarAcceptor::step(Configuration from, EventId event) {
  const auto [entry, isNew] = transitions.try_emplace({from, event});
  if (isNew)
    entry->second = scan(from, event);
  return entry->second;
}

Acceptance GrammarAcceptor::acceptance(Configuration at) {
  return sets[at.index]->accepts ? Acceptance::Accepts : Acceptance::Rejects;
}

std::vector<Configuration> GrammarAcceptor::entryCandidates() {
  return shallowConfigurations(*this, arrivals.eventCount());
}

std::string GrammarAcceptor::describe(Configuration at) {
  return arrivals.describe(at);
}

} // namespace pathverify
