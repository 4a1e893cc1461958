#include "engine/Route.h"

namespace pathverify {

Route::Route(const ExpandedCfg &cfg, llvm::ArrayRef<Vertex> nextStops,
             std::vector<Vertex> given)
    : cfg(cfg), nextStops(nextStops), stops(std::move(given)),
      isPrefix(llvm::none_of(
          cfg.graph().successors(stops[stops.size() - 2]),
          [&](Vertex next) { return nextStops[next] == ExpandedCfg::End; })) {}

bool Route::leads(const Tuple & /*tuple*/, const Frame &frame, NodeId next,
                  uint64_t &mark) {
  const std::optional<Vertex> vertex = cfg.find(frame, next);
  if (!vertex)
    return true;
  isComplete |= isPrefix && mark + 2 == stops.size();
  // A callee that meets no event is stepped over.
  while (nextStops[*vertex] != stops[mark + 1] && mark + 2 < stops.size() &&
         cfg.callerOf(stops[mark + 1]) &&
         llvm::any_of(cfg.graph().predecessors(*vertex), [&](Vertex earlier) {
           return earlier > ExpandedCfg::End && cfg.callerOf(earlier) &&
                  cfg.callerOf(earlier) != cfg.callerOf(*vertex) &&
                  cfg.isInside(stops[mark + 1], *cfg.callerOf(earlier));
         }))
    ++mark;
  if (nextStops[*vertex] != stops[mark + 1])
    return false;
  mark += *vertex == stops[mark + 1] ? 1 : 0;
  return true;
}

void Route::ends(const Tuple & /*tuple*/, uint64_t mark) {
  isComplete |= mark + 2 == stops.size();
}

bool Route::choosesTurns(const Frame &frame, const LoopNest &loops,
                         NodeId head) const {
  const std::optional<Vertex> vertex = cfg.find(frame, head);
  if (!vertex || nextStops[*vertex] == ExpandedCfg::End)
    return false;
  std::optional<Vertex> stop = nextStops[*vertex];
  while (stop && cfg.callerOf(*stop) != cfg.callerOf(*vertex))
    stop = cfg.callerOf(*stop);
  return stop && loops.contains(head, NodeId(*stop + head.index - *vertex));
}

} // namespace pathverify
