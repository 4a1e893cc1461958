// The control-flow graph of one task, with a copy of the callee at each call
// that leads to events. A call into a system header, or a recursive one, stays
// a single vertex.
#pragma once

#include "paths/Digraph.h"
#include "transfer/Run.h"
#include <map>

namespace pathverify {

using Vertex = unsigned;

class ExpandedCfg {
public:
  /// These two have no node.
  static constexpr Vertex Start = 0, End = 1;
  static constexpr unsigned MaxVertices = 200'000;

  /// Fails if it takes more than `MaxVertices`.
  static llvm::Expected<ExpandedCfg> of(Analysis &analysis, FunctionId root);

  const Digraph &graph() const { return edges; }
  FunctionId functionOf(Vertex vertex) const { return copyOf(vertex).function; }
  const Node &nodeOf(Vertex vertex) const;
  /// The call whose copy holds the vertex; none in the root.
  std::optional<Vertex> callerOf(Vertex vertex) const {
    return copyOf(vertex).call;
  }
  /// Whether the vertex is in a copy made for `call`, at any depth.
  bool isInside(Vertex vertex, Vertex call) const;
  bool hasCopy(Vertex call, FunctionId callee) const {
    return copies.contains({call, callee});
  }
  bool hasCopies(Vertex call) const;
  /// Whether a call that leads to events has no copy because it is recursive.
  bool hasRecursion() const { return isRecursive; }
  /// The vertex of `node` in the same copy as `neighbour`.
  Vertex beside(Vertex neighbour, NodeId node) const {
    return copyOf(neighbour).first + node.index;
  }
  /// None in a callee that has no copy.
  std::optional<Vertex> find(const Frame &frame, NodeId node) const;

private:
  struct Copy {
    FunctionId function;
    Vertex first = 0;
    std::optional<Vertex> call;
  };

  explicit ExpandedCfg(Analysis &analysis) : analysis(&analysis) {}

  const Copy &copyOf(Vertex vertex) const;
  Vertex addCopy(FunctionId function, std::optional<Vertex> call);
  std::vector<Vertex> successorsOf(Vertex vertex);
  std::vector<Vertex> successorsOfCall(Vertex vertex, const Call &call);
  std::vector<Vertex> successorsOfExit(Vertex vertex, const Exit &exit) const;
  std::vector<Vertex> following(Vertex vertex) const;
  Vertex landingOfJump(Vertex vertex) const;
  bool deservesCopy(Vertex call, FunctionId callee);
  bool mayThrow(Vertex call, FunctionId callee) const;

  Analysis *analysis;
  bool isRecursive = false;
  Digraph edges{2};
  std::vector<Copy> parts;
  /// The first vertex of each callee's copy.
  std::map<std::pair<Vertex, FunctionId>, Vertex> copies;
};

/// What a call is seen to reach; none stands for unknown code.
llvm::SmallVector<FunctionId, 1> calleesOf(const Call &call);

} // namespace pathverify
