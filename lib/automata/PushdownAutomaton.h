// A deterministic pushdown automaton that accepts in an accepting state with
// an empty stack. Stacks share their lower parts, so a step takes constant
// time.
#pragma once

#include "automata/StateDiagram.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <bitset>

namespace pathverify {

class PushdownAutomaton final : public Acceptor {
public:
  static constexpr unsigned MaxStates = 128;
  static constexpr unsigned MaxSymbols = 256;
  static constexpr unsigned MaxDepth = 64;

  explicit PushdownAutomaton(StateDiagram diagram);

  Power power() const override { return Power::Pushdown; }
  PushdownAutomaton *asPushdown() override { return this; }
  Configuration start() override { return Configuration(drawn.start); }
  Transition step(Configuration from, EventId event) override;
  Acceptance acceptance(Configuration at) override;
  std::vector<Configuration> entryCandidates() override;
  std::string describe(Configuration at) override;
  llvm::StringRef unfinishedMessage(Configuration at) override;

  const StateDiagram &diagram() const { return drawn; }
  /// For a property whose runs need not be accepted: only an event without a
  /// transition is then wrong.
  void allowAnyEnd() { allowsAnyEnd = true; }
  /// With one state, an event means the same whatever lies deeper in the stack.
  bool isBalance() const { return drawn.states.size() == 1; }
  /// From the bottom up.
  std::vector<StackSymbol> stackOf(Configuration at) const;
  static unsigned stateIn(Configuration at) { return at.index % MaxStates; }
  Configuration configuration(unsigned state,
                              llvm::ArrayRef<StackSymbol> stack);
  const StateDiagram::Edge *edgeFor(Configuration from, EventId event) const;
  /// The same for a stack with `top` on top, or an empty one.
  const StateDiagram::Edge *edgeFor(unsigned state, StackSymbol top,
                                    EventId event) const;
  /// Whether no edge takes it off, so that what lies below it has no bearing.
  bool isFinal(StackSymbol symbol) const;
  /// Whether the edge that `event` takes depends on the top of the stack.
  bool looksAtStack(unsigned state, EventId event) const;
  /// Whether some continuation accepts. Unless `stack` is whole, any symbols
  /// may lie below it.
  bool isViable(unsigned state, llvm::ArrayRef<StackSymbol> stack,
                bool isWhole) const;

private:
  using StateSet = std::bitset<MaxStates>;
  using StackId = Id<struct StackTag>;

  /// The first is the empty stack.
  struct Stack {
    StackId below;
    StackSymbol top;
    unsigned depth = 0;
    /// The states from which this stack can still be accepted.
    StateSet viable;
  };

  StateSet &exits(unsigned state, StackSymbol top);
  void findExits();
  bool addExits(const StateDiagram::Edge &edge, StackSymbol top);
  StackId push(StackId below, StackSymbol symbol);

  // A configuration is a stack's number and a state's, side by side.
  static StackId stackIn(Configuration at) {
    return StackId(at.index / MaxStates);
  }

  StateDiagram drawn;
  bool allowsAnyEnd = false;
  /// The edges of each state and event.
  std::vector<llvm::SmallVector<unsigned, 2>> table;
  /// For each state and top symbol, the states in which that symbol can come
  /// off; for the empty stack, the accepting states that can be reached.
  std::vector<StateSet> exitTable;
  std::vector<Stack> stacks;
  llvm::DenseMap<std::pair<StackId, StackSymbol>, StackId> stackIds;
};

struct BalancedPair {
  EventId opener, closer;
};

/// The pairs nest properly, and other events may come anywhere. No event may
/// both open and close, and no pair may be repeated.
StateDiagram balancedDiagram(llvm::ArrayRef<BalancedPair> pairs,
                             llvm::ArrayRef<std::string> eventNames);

} // namespace pathverify
