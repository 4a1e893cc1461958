pathverify_library(advice
  SOURCES Candidates.cpp Lint.cpp Suggestions.cpp Usage.cpp Verbs.cpp Vocabulary.cpp
  USES pathverify_driver)
