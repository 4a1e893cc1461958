// The loops of one function, and an order of its nodes in which each loop is
// finished before what follows it.
#pragma once

#include "model/Body.h"

namespace pathverify {

class LoopNest {
public:
  explicit LoopNest(const Body &body);

  /// The nodes that the entry leads to. A head comes twice: before its loop,
  /// and after it for the paths that go round.
  llvm::ArrayRef<NodeId> order() const { return sequence; }
  unsigned placeOf(NodeId node) const { return facts[node.index].place; }
  /// The second place of a head.
  unsigned endOf(NodeId head) const { return facts[head.index].end; }
  /// In order, with those of inner loops.
  llvm::ArrayRef<NodeId> nodesOf(NodeId head) const {
    return order().slice(placeOf(head), endOf(head) - placeOf(head));
  }
  bool isHead(NodeId node) const { return facts[node.index].end != 0; }
  bool contains(NodeId head, NodeId node) const {
    return placeOf(head) <= placeOf(node) && placeOf(node) < endOf(head);
  }
  /// The head of the innermost loop that it lies in or heads, if any.
  NodeId loopOf(NodeId node) const {
    return isHead(node) ? node : facts[node.index].loop;
  }
  llvm::ArrayRef<NodeId> predecessors(NodeId node) const {
    return facts[node.index].predecessors;
  }

private:
  struct NodeFacts {
    unsigned place = 0, end = 0;
    NodeId loop;
    llvm::SmallVector<NodeId, 2> predecessors;
  };
  struct Walk;

  void findLoops(const Walk &walk);
  void arrange(const Walk &walk);

  std::vector<NodeFacts> facts;
  std::vector<NodeId> sequence;
};

} // namespace pathverify
