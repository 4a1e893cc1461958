pathverify_library(transfer
  SOURCES Accesses.cpp Analysis.cpp Apply.cpp Calls.cpp Constraints.cpp Effect.cpp Events.cpp
          Habits.cpp Instance.cpp Learned.cpp Lifetimes.cpp LockGuesses.cpp Objects.cpp
          Outcomes.cpp Owners.cpp ResultWalk.cpp Run.cpp Sharing.cpp Specialise.cpp Stepper.cpp
          Summary.cpp Transfer.cpp Tuple.cpp Unseen.cpp
          Floats.cpp Inlining.cpp InliningPlan.cpp LibraryBlocks.cpp LibraryGuesses.cpp
          Detours.cpp Models.cpp Nodes.cpp
          Nestings.cpp
          Texts.cpp
          References.cpp
          Blocks.cpp CallbackEffects.cpp
  USES pathverify_constraints pathverify_rules)
