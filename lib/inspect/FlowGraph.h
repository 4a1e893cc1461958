// A control-flow or trace-flow graph in the user's own words. Both the picture
// and the list of paths are made from it, so their letters agree.
#pragma once

#include "paths/Digraph.h"
#include "report/Picture.h"
#include "support/Position.h"

namespace pathverify {

struct FlowGraph {
  static constexpr unsigned Start = 0, End = 1;

  struct Node {
    /// Its letter; empty for the two ends, and for a node that refinement
    /// removes.
    std::string name;
    std::string code;
    /// One that may or may not happen there ends in `?`.
    std::vector<std::string> events;
    Position position;
    /// The callee that it lies in, if any.
    std::string callee;
    /// An index into `tasks`; none if no one task owns it.
    std::optional<unsigned> task;
    /// What propagation leaves there, a line for each object.
    Picture::Lines states;
    bool isBad = false;
  };
  struct Edge {
    unsigned from = 0, to = 0;
    std::string label;
    bool isBetweenTasks = false;
  };

  std::vector<Node> nodes{{.code = "start"}, {.code = "end"}};
  std::vector<Edge> edges;
  /// Empty if there is only one.
  std::vector<std::string> tasks;

  Digraph digraph() const;
};

/// A to Z, then A2 to Z2, and so on.
std::string letterFor(size_t index);

/// As in "ride.c:12, in unlock".
std::string describeWhere(const FlowGraph::Node &node);

Picture draw(const FlowGraph &graph);

} // namespace pathverify
