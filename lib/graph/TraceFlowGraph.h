// The trace-flow graph (TFG) of one task: the refined graphs of its functions,
// joined at their calls. Each is made when it is first asked for.
#pragma once

#include "graph/Liveness.h"
#include "graph/RefinedCfg.h"
#include "llvm/ADT/DenseSet.h"
#include <memory>

namespace pathverify {

/// One function, refined to the nodes that do something.
struct FunctionGraph {
  FunctionGraph(Program &program, const Body &body);

  const Body &body;
  LoopNest loops;
  Liveness liveness;
  RefinedCfg refined;
};

class TraceFlowGraph {
public:
  explicit TraceFlowGraph(Program &program) : program(program) {}

  const FunctionGraph &graphOf(FunctionId function);

private:
  Program &program;
  llvm::DenseMap<FunctionId, std::unique_ptr<FunctionGraph>> parts;
};

} // namespace pathverify
