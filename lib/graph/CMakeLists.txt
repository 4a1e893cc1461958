pathverify_library(graph
  SOURCES Alphabet.cpp CallGraph.cpp RefinedCfg.cpp ResultUse.cpp TraceFlowGraph.cpp
  USES pathverify_model)
