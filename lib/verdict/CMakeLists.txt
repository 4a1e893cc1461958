pathverify_library(verdict
  SOURCES Assumptions.cpp Brackets.cpp Callbacks.cpp Claims.cpp Confirm.cpp Contracts.cpp Explain.cpp Harmless.cpp
          Holders.cpp Intent.cpp Interleavings.cpp Judge.cpp PathDoubts.cpp PathTesting.cpp Promises.cpp Proof.cpp
          Rulings.cpp ScheduleStory.cpp Sites.cpp Spelling.cpp Story.cpp Threads.cpp UnlikelyValues.cpp Verify.cpp VerifyProperty.cpp Wrappers.cpp
          Interrupts.cpp
          Counts.cpp
          LockCycles.cpp
          NestingPaths.cpp
          Deadlocks.cpp
          LockGraph.cpp
          LockOrder.cpp
          Keepers.cpp
          LockDoubts.cpp
          Stretches.cpp
          Releasers.cpp
          PossibleNestings.cpp
  USES pathverify_engine pathverify_report pathverify_unfold)
