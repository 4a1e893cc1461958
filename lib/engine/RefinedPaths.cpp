#include "engine/RefinedPaths.h"

#include "engine/NextKept.h"

namespace pathverify {

RefinedPaths::RefinedPaths(Analysis &analysis, ExpandedCfg expanded)
    : cfg(std::move(expanded)) {
  const Digraph &whole = cfg.graph();
  llvm::BitVector wanted(whole.size());
  for (Vertex vertex = 0; vertex < whole.size(); ++vertex) {
    const Call *call =
        vertex > ExpandedCfg::End && !whole.predecessors(vertex).empty()
            ? cfg.nodeOf(vertex).as<Call>()
            : nullptr;
    wanted[vertex] = vertex <= ExpandedCfg::End ||
                     (call && !cfg.hasCopies(vertex) &&
                      (analysis.isEventful(*call) ||
                       whole.hasEdge(vertex, ExpandedCfg::End)));
  }
  nextStops = nextKept(whole, wanted, ExpandedCfg::End);
  llvm::DenseMap<Vertex, unsigned> nodes;
  for (Vertex vertex = 0; vertex < whole.size(); ++vertex)
    if (nextStops[vertex] == vertex) {
      nodes[vertex] = refined.addNode();
      stops.push_back(vertex);
    }
  for (const Vertex stop : stops)
    for (const Vertex next : whole.successors(stop))
      refined.addEdge(nodes[stop], nodes[nextStops[next]]);
}

Route RefinedPaths::routeOf(llvm::ArrayRef<unsigned> path) const {
  std::vector<Vertex> route;
  for (const unsigned node : path)
    route.push_back(stops[node]);
  return {cfg, nextStops, std::move(route)};
}

} // namespace pathverify
