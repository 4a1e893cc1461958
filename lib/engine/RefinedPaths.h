// The refined graph of one root with its callees, as a plain directed graph for
// finite-path verification and path testing.
#pragma once

#include "engine/Route.h"

namespace pathverify {

class RefinedPaths {
public:
  static constexpr Digraph::Ends Ends{ExpandedCfg::Start, ExpandedCfg::End};

  RefinedPaths(Analysis &analysis, ExpandedCfg cfg);

  const Digraph &graph() const { return refined; }
  /// For a path of `graph` from end to end.
  Route routeOf(llvm::ArrayRef<unsigned> path) const;

private:
  ExpandedCfg cfg;
  std::vector<Vertex> nextStops, stops;
  Digraph refined;
};

} // namespace pathverify
