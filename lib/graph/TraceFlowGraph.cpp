#include "graph/TraceFlowGraph.h"

namespace pathverify {

FunctionGraph::FunctionGraph(Program &program, const Body &body)
    : body(body), loops(body), liveness(program, body, loops),
      refined(body, loops, [](const Node &node) { return !node.as<Skip>(); }) {}

const FunctionGraph &TraceFlowGraph::graphOf(FunctionId function) {
  std::unique_ptr<FunctionGraph> &graph = parts[function];
  if (!graph)
    graph = std::make_unique<FunctionGraph>(program, program.body(function));
  return *graph;
}

} // namespace pathverify
