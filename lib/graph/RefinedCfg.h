// The refined control-flow graph (RCFG): a body without the nodes outside an
// alphabet, and with the same sequences of the nodes inside it. A fork stays
// if its arms lead to different nodes, which keeps the edges linear in number.
#pragma once

#include "graph/LoopNest.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace pathverify {

class RefinedCfg {
public:
  RefinedCfg(const Body &body, const LoopNest &loops,
             llvm::function_ref<bool(const Node &)> isInAlphabet);

  /// The first node of the refined graph that control reaches from `node`,
  /// which may be `node` itself.
  NodeId advance(NodeId node) const { return representatives[node.index]; }
  bool contains(NodeId node) const { return advance(node) == node; }
  /// Whether two edges of the refined graph lead to it.
  bool isJoin(NodeId node) const { return arrivals[node.index] > 1; }

private:
  std::vector<NodeId> representatives;
  std::vector<uint8_t> arrivals;
};

} // namespace pathverify
