pathverify_library(constraints
  SOURCES Arithmetic.cpp Relations.cpp
          Evaluator.cpp Facts.cpp LoopJumps.cpp Memory.cpp PathCondition.cpp Replay.cpp
          ReplayMemory.cpp Solver.cpp Terms.cpp ValueSet.cpp Witness.cpp
  USES pathverify_graph ${Z3_LIBRARY})
