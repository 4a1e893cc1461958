pathverify_library(threads
  SOURCES Answer.cpp Constraints.cpp Cycles.cpp ExplicitTfg.cpp MayHappenInParallel.cpp Propagation.cpp
          Question.cpp Refine.cpp Schedule.cpp TaskSystem.cpp
          Interrupts.cpp
          OneOrder.cpp
          Deadlock.cpp
  USES pathverify_model)
