pathverify_library(paths
  SOURCES Digraph.cpp LoopInsertion.cpp PathSets.cpp SmallLoops.cpp TestPaths.cpp)
