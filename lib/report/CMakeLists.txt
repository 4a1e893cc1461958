pathverify_library(report
  SOURCES Json.cpp Messages.cpp Wording.cpp
          AutomatonPicture.cpp
  USES pathverify_automata)
