pathverify_library(whole
  SOURCES Batch.cpp BatchRecord.cpp Cache.cpp Caveats.cpp CheckPrograms.cpp CodeDigester.cpp
          CalleeTable.cpp Callers.cpp Digests.cpp Rounds.cpp Observations.cpp Silences.cpp Verdicts.cpp
  USES pathverify_driver pathverify_link)
