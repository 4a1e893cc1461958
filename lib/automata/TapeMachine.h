// Turing machines and linear bounded ones. Nothing can be said of a prefix, so
// a configuration is the whole word, and the machine runs when a path ends.
#pragma once

#include "automata/Reachable.h"
#include "llvm/ADT/DenseMap.h"

namespace pathverify {

struct TapeProgram {
  /// Symbols number the events first, then the blank, then the machine's own.
  using Symbol = unsigned;
  struct Move {
    unsigned next = 0;
    Symbol written = 0;
    /// -1 for left, 1 for right.
    int shift = 0;
  };

  std::vector<std::string> eventNames;
  /// Rejects rather than write or pass the blanks on either side of the word.
  bool isBounded = false;
  unsigned start = 0;
  /// For each state; the machine halts as soon as it is in one that accepts.
  std::vector<bool> accepts;
  /// By state and symbol read.
  llvm::DenseMap<std::pair<unsigned, Symbol>, Move> moves;

  Symbol blank() const { return eventNames.size(); }
};

class TapeMachine final : public Acceptor {
public:
  static constexpr unsigned MaxEvents = 1024;
  static constexpr unsigned MaxSteps = 1'000'000;
  /// A machine that has run out of steps this often gets fewer from then on, as
  /// it may never halt on thousands of other words.
  static constexpr unsigned MaxOverruns = 4, MaxStepsAfterOverruns = 2'000;

  explicit TapeMachine(TapeProgram program)
      : program(std::move(program)), words(this->program.eventNames) {}

  Power power() const override { return Power::General; }
  Configuration start() override { return Configuration(0); }
  Transition step(Configuration from, EventId event) override;
  /// `Undecided` if the machine has not halted after `MaxSteps` moves.
  Acceptance acceptance(Configuration at) override;
  std::vector<Configuration> entryCandidates() override;
  std::string describe(Configuration at) override;

private:
  Acceptance run(llvm::ArrayRef<EventId> word) const;

  TapeProgram program;
  Arrivals words;
  unsigned overruns = 0;
  llvm::DenseMap<std::pair<Configuration, EventId>, Configuration> longer;
  llvm::DenseMap<Configuration, Acceptance> verdicts;
};

} // namespace pathverify
