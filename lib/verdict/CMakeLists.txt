pathverify_library(verdict
  SOURCES Accidents.cpp Assumptions.cpp Callbacks.cpp Confirm.cpp Contracts.cpp Explain.cpp Harmless.cpp Interleavings.cpp
          Judge.cpp PathTesting.cpp Proof.cpp Rulings.cpp ScheduleStory.cpp Story.cpp Threads.cpp
          Unreleased.cpp Verify.cpp VerifyProperty.cpp
  USES pathverify_engine pathverify_report pathverify_unfold)
