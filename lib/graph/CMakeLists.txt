pathverify_library(graph
  SOURCES Alphabet.cpp CallGraph.cpp RefinedCfg.cpp TraceFlowGraph.cpp
  USES pathverify_model)
