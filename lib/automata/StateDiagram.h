// States and labelled edges, as a rule writes them down. Finite and pushdown
// automata are both made from one.
#pragma once

#include "automata/Acceptor.h"
#include <string>
#include <vector>

namespace pathverify {

/// An index into `StateDiagram::symbols`.
using StackSymbol = Id<struct StackSymbolTag>;

/// Deterministic: edges that share a state and an event all have different
/// `top` symbols. An event without an edge is a violation.
struct StateDiagram {
  struct State {
    std::string name;
    bool accepts = false;
    std::string unfinishedMessage = {};
  };

  struct Edge {
    unsigned from = 0;
    EventId event;
    /// Only for an edge that `Moves`.
    unsigned to = 0;
    Transition::Kind kind = Transition::Moves;
    std::string message = {};
    /// What must be on top of the stack, if anything, and whether it goes.
    StackSymbol top = {};
    bool pops = false;
    StackSymbol pushed = {};
  };

  unsigned eventCount = 0;
  std::vector<State> states;
  std::vector<Edge> edges;
  unsigned start = 0;
  /// Empty for a finite automaton.
  std::vector<std::string> symbols = {};
};

} // namespace pathverify
