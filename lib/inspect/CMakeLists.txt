pathverify_library(inspect
  SOURCES FlowGraph.cpp Inspect.cpp Labels.cpp Lookup.cpp PathJudge.cpp PathListing.cpp
          PathText.cpp StateNames.cpp StateWatcher.cpp TaskGraph.cpp ThreadGraph.cpp
  USES pathverify_verdict pathverify_paths pathverify_report)
