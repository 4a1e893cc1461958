// Earley's recogniser, which takes any context-free grammar. An item refers
// to the set where its rule began, not to a place in the word, so equal sets
// have equal futures and paths that meet in one can be merged.
#pragma once

#include "automata/Reachable.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <optional>

namespace pathverify {

struct Grammar {
  /// Symbols number the events first, then the nonterminals, of which the
  /// first is the start.
  using Symbol = unsigned;
  struct Rule {
    Symbol head = 0;
    std::vector<Symbol> body;
  };

  std::vector<std::string> eventNames;
  unsigned nonterminalCount = 0;
  std::vector<Rule> rules;
};

class GrammarAcceptor final : public Acceptor {
public:
  /// Of all the rules together, their heads included.
  static constexpr unsigned MaxSymbols = 4096;
  static constexpr unsigned MaxEvents = 1024;
  static constexpr unsigned MaxWorkPerEvent = 200'000;

  explicit GrammarAcceptor(const Grammar &grammar);

  Power power() const override { return Power::General; }
  Configuration start() override { return Configuration(0); }
  Transition step(Configuration from, EventId event) override;
  Acceptance acceptance(Configuration at) override;
  std::vector<Configuration> entryCandidates() override;
  std::string describe(Configuration at) override;

private:
  /// A place in a rule; the place after it follows in `dots`.
  struct Dot {
    Grammar::Symbol head = 0;
    /// None at the rule's end.
    std::optional<Grammar::Symbol> next;
  };
  /// A dot, and where its rule began: none for the item's own set.
  using Item = std::pair<unsigned, Configuration>;
  struct ItemSet {
    /// Sorted, and without those that are complete.
    std::vector<Item> waiting;
    bool accepts = false;

    bool operator<(const ItemSet &other) const {
      return std::tie(accepts, waiting) <
             std::tie(other.accepts, other.waiting);
    }
  };

  void addRule(const Grammar::Rule &rule);
  /// Adds the items of `from` that wait for `symbol`, moved past it.
  void advance(Configuration from, Grammar::Symbol symbol,
               std::vector<Item> &moved) const;
  /// Predicts and completes; nothing if that is too much work.
  std::optional<ItemSet> close(std::vector<Item> pending) const;
  Transition scan(Configuration from, EventId event);

  Arrivals arrivals;
  std::vector<Dot> dots;
  /// For each symbol, the first dots of its rules.
  std::vector<std::vector<unsigned>> rulesOf;
  std::vector<bool> nullable;
  /// The head of an added rule that derives the start symbol.
  Grammar::Symbol goal;
  std::map<ItemSet, Configuration> numbers;
  std::vector<const ItemSet *> sets;
  llvm::DenseMap<std::pair<Configuration, EventId>, Transition> transitions;
};

} // namespace pathverify
