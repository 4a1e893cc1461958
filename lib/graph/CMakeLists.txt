pathverify_library(graph
  SOURCES CallGraph.cpp Liveness.cpp LoopNest.cpp RefinedCfg.cpp ResultUse.cpp TraceFlowGraph.cpp
          Users.cpp
  USES pathverify_model)
