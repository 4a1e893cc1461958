// The refined control-flow graph (RCFG): a body without the nodes outside the
// alphabet, and with the same sequences of the nodes inside it. A fork stays
// if its arms lead to different nodes, which keeps the edges linear in number.
#pragma once

#include "graph/Alphabet.h"
#include "llvm/ADT/BitVector.h"
#include <memory>

namespace pathverify {

class RefinedCfg {
public:
  RefinedCfg(Program &program, const Body &body, Alphabet &alphabet);
  /// Null if `alphabet` still names the same nodes.
  std::unique_ptr<RefinedCfg> refinedAgain(Alphabet &alphabet) const;

  /// The first node of the refined graph that control reaches from `node`,
  /// which may be `node` itself.
  NodeId advance(NodeId node) const { return representatives[node.index]; }
  bool contains(NodeId node) const { return advance(node) == node; }
  /// False for a node that stays only to fork, or to end a path.
  bool isInAlphabet(NodeId node) const { return named.test(node.index); }
  /// The removed nodes on a shortest way from `node` to `advance(node)`.
  std::vector<NodeId> detour(NodeId node) const;

  /// Whether a path from `node` reads the cell before it writes all of it.
  bool isLive(CellId cell, NodeId node);

  bool isLoopHead(NodeId node) const { return shape->heads.test(node.index); }
  /// The nodes on the cycles through `head`.
  const llvm::BitVector &loopMembers(NodeId head) {
    return loopAt(head).members;
  }
  /// Whether a turn of the loop at `head` can change the cell.
  bool loopWrites(NodeId head, CellId cell);

private:
  struct Loop {
    llvm::SmallVector<NodeId, 1> latches;
    llvm::BitVector members;
    llvm::DenseSet<CellId> written;
    bool hasCalls = false;
  };

  /// What does not depend on the alphabet.
  struct Shape {
    explicit Shape(const Body &body);

    std::vector<NodeId> postOrder;
    std::vector<llvm::SmallVector<NodeId, 1>> predecessors;
    llvm::BitVector heads;
    llvm::DenseMap<NodeId, Loop> loops;
  };

  RefinedCfg(const RefinedCfg &older, llvm::BitVector named);
  llvm::BitVector namedBy(Alphabet &alphabet) const;
  const Loop &loopAt(NodeId head);
  void collapseAll();
  void collapse(NodeId id);
  void findReaders();

  Program &program;
  const Body &body;
  std::shared_ptr<Shape> shape;
  llvm::BitVector named;
  std::vector<NodeId> representatives;
  /// For a removed node, the next on its detour and how many follow.
  std::vector<std::pair<NodeId, unsigned>> detours;

  bool knowsReaders = false;
  llvm::DenseMap<CellId, llvm::SmallVector<NodeId, 2>> readers;
  llvm::DenseMap<CellId, llvm::BitVector> liveness;
};

/// The expressions that a node evaluates.
llvm::SmallVector<ExprId, 4> operandsOf(const Node &node);
/// The cell that a node gives a new value, if there is one.
CellId cellWrittenBy(const Node &node);

} // namespace pathverify
