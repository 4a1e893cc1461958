#include "graph/TraceFlowGraph.h"

namespace pathverify {

RefinedCfg &TraceFlowGraph::refresh(FunctionId function) {
  Part &part = parts[function];
  const unsigned version = alphabet.version(function);
  if (!part.graph) {
    const Body &body = program.body(function);
    if (property)
      alphabet.addEventResults(body, property);
    part.graph = std::make_unique<RefinedCfg>(program, body, alphabet);
  } else if (part.version != version) {
    if (auto newer = part.graph->refinedAgain(alphabet))
      outdated.push_back(std::exchange(part.graph, std::move(newer)));
  }
  part.version = version;
  return *part.graph;
}

} // namespace pathverify
