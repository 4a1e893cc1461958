// The trace-flow graph (TFG) of one task: the refined graphs of its root and
// callees, joined at their calls. Each is refined when a path first enters it,
// and again when the alphabet has grown.
#pragma once

#include "graph/RefinedCfg.h"
#include <memory>

namespace pathverify {

class TraceFlowGraph {
public:
  /// The results of `property`'s events are tracked from the start, if given.
  TraceFlowGraph(Program &program, Alphabet &alphabet, ProtocolId property = {})
      : program(program), alphabet(alphabet), property(property) {}

  /// Valid until `releaseOutdated`, since recorded paths point into it.
  RefinedCfg &graphOf(FunctionId function) {
    if (function != latest.function || alphabet.version() != latest.version)
      latest = {function, &refresh(function), alphabet.version()};
    return *latest.graph;
  }
  void releaseOutdated() { outdated.clear(); }

private:
  struct Part {
    std::unique_ptr<RefinedCfg> graph;
    unsigned version = 0;
  };

  RefinedCfg &refresh(FunctionId function);

  Program &program;
  Alphabet &alphabet;
  ProtocolId property;
  llvm::DenseMap<FunctionId, Part> parts;
  std::vector<std::unique_ptr<RefinedCfg>> outdated;
  /// Most questions are about the same function as the one before.
  struct {
    FunctionId function;
    RefinedCfg *graph = nullptr;
    unsigned version = 0;
  } latest;
};

} // namespace pathverify
