pathverify_library(constraints
  SOURCES Arithmetic.cpp Facts.cpp Memory.cpp Relations.cpp Solver.cpp Terms.cpp
          ValueSet.cpp Values.cpp Witness.cpp
  USES pathverify_graph ${Z3_LIBRARY})
