// A directed graph whose nodes are the numbers from zero, and the two checks
// that finite-path verification makes of it. Nothing in this folder recurses.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <vector>

namespace pathverify {

/// The nodes of a path, in order.
using NodePath = std::vector<unsigned>;

class Digraph {
public:
  struct Ends {
    unsigned start, end;
  };
  static constexpr unsigned Unreachable = ~0U;

  explicit Digraph(unsigned size = 0) : nodes(size) {}

  unsigned size() const { return nodes.size(); }
  unsigned addNode();
  /// Both nodes must exist. An edge that is there already is not added again.
  void addEdge(unsigned from, unsigned to);
  bool hasEdge(unsigned from, unsigned to) const;

  llvm::ArrayRef<unsigned> successors(unsigned node) const {
    return nodes[node].successors;
  }
  llvm::ArrayRef<unsigned> predecessors(unsigned node) const {
    return nodes[node].predecessors;
  }

  /// For each node, the fewest edges between the two, or `Unreachable`.
  std::vector<unsigned> distancesFrom(unsigned node) const;
  std::vector<unsigned> distancesTo(unsigned node) const;

  /// The ends of a basic digraph: it has one node with no edge in, one with no
  /// edge out, and every node on a path between them. Nothing for any other.
  std::optional<Ends> basicEnds() const;
  bool isBasic() const { return basicEnds().has_value(); }
  bool isAcyclic() const;

private:
  using Neighbours = llvm::SmallVector<unsigned, 2>;
  struct Edges {
    Neighbours successors, predecessors;
  };

  std::vector<unsigned> distances(unsigned origin,
                                  Neighbours Edges::*direction) const;
  /// The first node with no edge in that direction.
  std::optional<unsigned> findEnd(Neighbours Edges::*direction) const;

  std::vector<Edges> nodes;
};

} // namespace pathverify
