pathverify_library(report
  SOURCES Assemble.cpp FileNames.cpp Fingerprint.cpp SourceText.cpp Summary.cpp
          Baseline.cpp JsonFile.cpp OutputFile.cpp RuleListing.cpp Text.cpp Trial.cpp
          Json.cpp Messages.cpp Wording.cpp
          AutomatonPicture.cpp
  USES pathverify_automata)
