pathverify_library(store
  SOURCES Archive.cpp BodyOutline.cpp CodeDigester.cpp CodeLayout.cpp Decode.cpp Encode.cpp
          Format.cpp Section.cpp Tables.cpp
  USES pathverify_model)
