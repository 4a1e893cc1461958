pathverify_library(engine
  SOURCES Accidents.cpp Assumptions.cpp Cases.cpp Contracts.cpp Events.cpp Explain.cpp
          Footprints.cpp Frames.cpp Handover.cpp Interleavings.cpp Invariants.cpp Judge.cpp Lifetimes.cpp
          Loops.cpp Methods.cpp Objects.cpp Refinement.cpp Renaming.cpp Rulings.cpp Run.cpp
          ScheduleStory.cpp SkippedCalls.cpp
          Stacks.cpp State.cpp StateMemory.cpp StatePropagation.cpp StateRelevance.cpp Story.cpp
          Summaries.cpp Targets.cpp Threads.cpp Trail.cpp Tuple.cpp Turns.cpp Unreleased.cpp Verify.cpp
  USES pathverify_constraints pathverify_report pathverify_rules pathverify_unfold)
