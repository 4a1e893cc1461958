pathverify_library(engine
  SOURCES Accidents.cpp Assumptions.cpp Cases.cpp Contracts.cpp Events.cpp Explain.cpp
          Frames.cpp Judge.cpp Lifetimes.cpp Objects.cpp Refinement.cpp Renaming.cpp Rulings.cpp Run.cpp Unreleased.cpp
          SkippedCalls.cpp State.cpp StatePropagation.cpp Story.cpp Summaries.cpp
          Invariants.cpp Loops.cpp Methods.cpp Stacks.cpp Turns.cpp Targets.cpp Trail.cpp Tuple.cpp Verify.cpp
  USES pathverify_constraints pathverify_rules)
