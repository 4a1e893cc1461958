// Holds a search to one path of a refined graph.
#pragma once

#include "engine/ExpandedCfg.h"
#include "engine/Search.h"

namespace pathverify {

class Route : public Guide {
public:
  /// `nextStops` gives each vertex the first one of the refined graph that it
  /// leads to. `stops` go from the start to the end.
  Route(const ExpandedCfg &cfg, llvm::ArrayRef<Vertex> nextStops,
        std::vector<Vertex> stops);

  bool leads(const Tuple &tuple, const Frame &frame, NodeId next,
             uint64_t &mark) override;
  void ends(const Tuple &tuple, uint64_t mark) override;
  /// A loop without a stop is no part of the route.
  bool choosesTurns(const Frame &frame, const LoopNest &loops,
                    NodeId head) const override;

  /// Some path has gone all the way.
  bool isComplete = false;

protected:
  const ExpandedCfg &cfg;
  llvm::ArrayRef<Vertex> nextStops;
  /// A path's mark says how many it has passed, not counting the start.
  std::vector<Vertex> stops;
  /// It stops where a loop without a way out turns back.
  bool isPrefix;
};

} // namespace pathverify
