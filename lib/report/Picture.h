// A drawing before layout: nodes, arrows and their text, all of it plain.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pathverify {

struct Picture {
  using Lines = std::vector<std::string>;

  /// `Taken` is for what lies on the path to a failure.
  enum class Mark : uint8_t { None, Taken, Failing };
  enum class Shape : uint8_t { Step, End, State, AcceptingState };

  struct Node {
    Lines text;
    Shape shape = Shape::Step;
    Mark mark = Mark::None;
    /// An index into `groups`.
    std::optional<unsigned> group;
  };
  struct Edge {
    unsigned from = 0, to = 0;
    Lines text;
    Mark mark = Mark::None;
    /// Joins two tasks, and so says nothing of what is drawn above what.
    bool isBetweenTasks = false;
  };

  Lines caption;
  std::vector<std::string> groups;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  /// Only an automaton has one.
  std::optional<unsigned> startState;
};

} // namespace pathverify
