// The shape of one function's graph: where paths go round, and how long its
// scalar variables are needed.
#pragma once

#include "model/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify::threads {

/// Calls `visit` for each expression that the node evaluates.
void forEachOperand(const Node &node, llvm::function_ref<void(ExprId)> visit);

class Flow {
public:
  Flow(Program &program, const Body &body);

  /// The head of the innermost loop around it, if any.
  NodeId loopOf(NodeId node) const { return loops[node.index]; }
  bool goesBack(NodeId from, NodeId to) const {
    return backEdges.contains({from, to});
  }
  /// For a variable that is not in memory, on arrival at `node`.
  bool isLive(CellId variable, NodeId node) const;
  /// Its place in `postorder`.
  size_t rankOf(NodeId node) const { return ranks[node.index]; }
  /// Each after all that it leads to, but for loops.
  llvm::ArrayRef<NodeId> postorder() const { return order; }

private:
  void walk(const Body &body);
  void findLoops(const Body &body);
  void findLiveness(Program &program, const Body &body);

  std::vector<unsigned> ranks;
  std::vector<NodeId> loops;
  llvm::DenseSet<std::pair<NodeId, NodeId>> backEdges;
  std::vector<NodeId> order;
  llvm::DenseMap<CellId, unsigned> numbers;
  std::vector<llvm::BitVector> live;
};

} // namespace pathverify::threads
