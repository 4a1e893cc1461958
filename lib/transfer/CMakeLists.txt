pathverify_library(transfer
  SOURCES Accesses.cpp Analysis.cpp Apply.cpp Calls.cpp Constraints.cpp Effect.cpp Events.cpp
          Instance.cpp Lifetimes.cpp Objects.cpp Owners.cpp Run.cpp Sharing.cpp Specialise.cpp Stepper.cpp
          Summary.cpp Transfer.cpp Tuple.cpp Unseen.cpp
  USES pathverify_constraints pathverify_rules)
