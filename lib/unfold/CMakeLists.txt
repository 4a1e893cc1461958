pathverify_library(unfold
  SOURCES Choices.cpp Flow.cpp Loops.cpp Names.cpp Sharing.cpp Slice.cpp SliceBranches.cpp
          SliceOutsiders.cpp Step.cpp StepCalls.cpp StepEvents.cpp StepMemory.cpp StepSharing.cpp StepSync.cpp
          StepThreads.cpp StepUnseen.cpp SystemBuilder.cpp ThreadState.cpp Unfold.cpp
  USES pathverify_constraints pathverify_threads)
