pathverify_library(graph
  SOURCES CallGraph.cpp Liveness.cpp LoopNest.cpp RefinedCfg.cpp ResultUse.cpp TraceFlowGraph.cpp
  USES pathverify_model)
