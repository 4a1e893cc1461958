// Hopcroft's algorithm: split classes of states until every event treats the
// members of a class alike.
#pragma once

#include <vector>

namespace pathverify {

struct TableRow {
  bool accepts = false;
  /// The next state for each event.
  std::vector<unsigned> next;
};

/// A complete deterministic automaton that starts in its first row.
using TransitionTable = std::vector<TableRow>;

/// Merges the states that accept the same words.
TransitionTable minimise(const TransitionTable &table);

} // namespace pathverify
