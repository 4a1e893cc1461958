#include "graph/TraceFlowGraph.h"

namespace pathverify {

RefinedCfg &TraceFlowGraph::graphOf(FunctionId function) {
  if (property && !parts.contains(function))
    alphabet.addEventResults(program.body(function), property);
  Part &part = parts[function];
  const unsigned version = alphabet.version(function);
  if (part.graph && part.version != version)
    outdated.push_back(std::move(part.graph));
  if (!part.graph)
    part = {
        std::make_unique<RefinedCfg>(program, program.body(function), alphabet),
        version};
  return *part.graph;
}

} // namespace pathverify
