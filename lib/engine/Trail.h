// Every tuple that reached a node, with the move that first brought it there.
// Following those moves back gives a shortest path.
#pragma once

#include "engine/State.h"

namespace pathverify {

struct Visit {
  const Context *context;
  NodeId node;
  const Tuple *tuple;
  Move arrival;
  /// A changing value was forgotten on arrival.
  bool isWidened = false;
};

/// One entry of a summary: a way in which a callee ends.
struct Ending {
  const Tuple *tuple;
  bool isAbrupt = false;
  /// The last move in the callee.
  Move exit;
};

struct Trail {
  std::deque<Visit> visits;
  std::deque<Ending> endings;

  const Visit &operator[](VisitId id) const { return visits[id.index]; }

  /// From the root's entry to the end of `last`; none if that is too long to
  /// examine.
  std::optional<Path> pathTo(const Move &last, Analysis &analysis) const;
};

} // namespace pathverify
