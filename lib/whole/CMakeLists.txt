pathverify_library(whole
  SOURCES Cache.cpp Caveats.cpp CheckPrograms.cpp Digests.cpp Observations.cpp Record.cpp
          Silences.cpp VerifyLinked.cpp
          DrawOrder.cpp
          CachedWork.cpp FileFaults.cpp LinkedStamps.cpp Parts.cpp
  USES pathverify_driver pathverify_link)
