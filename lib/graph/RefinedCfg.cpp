#include "graph/RefinedCfg.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

RefinedCfg::RefinedCfg(const Body &body, const LoopNest &loops,
                       llvm::function_ref<bool(const Node &)> isInAlphabet)
    : representatives(body.nodes.size()), arrivals(body.nodes.size()) {
  for (const NodeId id : loops.order())
    representatives[id.index] = id;
  // Backwards, successors come first. Those that do not stay in the graph.
  for (const NodeId id : llvm::reverse(loops.order())) {
    const auto successors = body[id].allSuccessors();
    const auto leadsElsewhere = [&](NodeId next) {
      return advance(next) != advance(successors.front()) ||
             (loops.placeOf(next) <= loops.placeOf(id) && !loops.isHead(next));
    };
    if (!loops.isHead(id) && !successors.empty() && !isInAlphabet(body[id]) &&
        llvm::none_of(successors, leadsElsewhere))
      representatives[id.index] = advance(successors.front());
  }
  for (const NodeId id : loops.order())
    if (contains(id))
      for (const NodeId next : body[id].allSuccessors())
        if (uint8_t &count = arrivals[advance(next).index]; count < 2)
          ++count;
}

} // namespace pathverify
