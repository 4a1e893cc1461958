pathverify_library(engine
  SOURCES Distance.cpp ExpandedCfg.cpp Findings.cpp Handovers.cpp Invariants.cpp Join.cpp NextKept.cpp
          RefinedPaths.cpp Renaming.cpp Route.cpp Search.cpp StatePropagation.cpp Summarise.cpp
          SummaryTable.cpp Trim.cpp Tuples.cpp
  USES pathverify_paths pathverify_transfer)
