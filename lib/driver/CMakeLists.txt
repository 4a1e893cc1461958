pathverify_library(driver
  SOURCES Check.cpp Diagnostics.cpp Fixes.cpp FixSites.cpp Locations.cpp Preprocessed.cpp Silencing.cpp
          Store.cpp Suppression.cpp WatchedRoots.cpp
          SummaryDigest.cpp SummaryLayout.cpp
          Edits.cpp
          FixSections.cpp FixSpellings.cpp NewCalls.cpp
  USES pathverify_verdict pathverify_extract pathverify_bind pathverify_rules pathverify_report
       clang-cpp)
