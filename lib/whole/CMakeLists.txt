pathverify_library(whole
  SOURCES Cache.cpp Callers.cpp Caveats.cpp CheckPrograms.cpp CodeDigester.cpp
          Observations.cpp Silences.cpp
  USES pathverify_driver pathverify_link)
