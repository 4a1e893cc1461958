pathverify_library(unfold
  SOURCES Hooks.cpp Interference.cpp LoopTurns.cpp NameTable.cpp Outsiders.cpp
          SharedMemory.cpp Slice.cpp Spawning.cpp Synchronisation.cpp SystemBuilder.cpp
          Thread.cpp Unfold.cpp Walk.cpp
  USES pathverify_threads pathverify_transfer)
