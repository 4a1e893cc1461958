pathverify_library(unfold
  SOURCES Hooks.cpp Interference.cpp LoopTurns.cpp NameTable.cpp SharedMemory.cpp Slice.cpp
          SliceBranches.cpp SliceOutsiders.cpp Spawning.cpp Synchronisation.cpp SystemBuilder.cpp
          Thread.cpp Unfold.cpp Walk.cpp
  USES pathverify_threads pathverify_transfer)
