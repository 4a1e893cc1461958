#pragma once

#include "automata/StateDiagram.h"

namespace pathverify {

/// A deterministic finite automaton. A configuration is a state's index.
class FiniteAutomaton final : public Acceptor {
public:
  static constexpr unsigned MaxStates = 4096;

  explicit FiniteAutomaton(StateDiagram diagram);

  Power power() const override { return Power::Finite; }
  Configuration start() override { return Configuration(drawn.start); }
  Transition step(Configuration from, EventId event) override;
  Acceptance acceptance(Configuration at) override;
  std::vector<Configuration> entryCandidates() override;
  std::string describe(Configuration at) override;
  llvm::StringRef unfinishedMessage(Configuration at) override;

  const StateDiagram &diagram() const { return drawn; }

private:
  using EdgeId = Id<StateDiagram::Edge>;

  StateDiagram drawn;
  /// A row for each state, a column for each event.
  std::vector<EdgeId> table;
  std::vector<bool> canAccept;
};

} // namespace pathverify
