pathverify_library(driver
  SOURCES Check.cpp Diagnostics.cpp Locations.cpp Preprocessed.cpp Silencing.cpp Store.cpp
          Suppression.cpp WatchedRoots.cpp
          Answers.cpp Edits.cpp FileStamps.cpp KeptPasses.cpp KeptSearches.cpp KeptSummaries.cpp
          Stamps.cpp SummaryLayout.cpp
          Fixes.cpp FixSections.cpp FixSites.cpp FixSpellings.cpp NewCalls.cpp
  USES pathverify_verdict pathverify_extract pathverify_bind pathverify_rules pathverify_report
       clang-cpp)
