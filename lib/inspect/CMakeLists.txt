pathverify_library(inspect
  SOURCES ExpandedCfg.cpp FlowGraph.cpp Guided.cpp Inspect.cpp Labels.cpp Lookup.cpp NextKept.cpp
          PathJudge.cpp PathListing.cpp PathText.cpp StateNames.cpp StateWatcher.cpp TaskGraph.cpp ThreadGraph.cpp
  USES pathverify_engine pathverify_paths pathverify_report)
