pathverify_unit_test(extract
  SOURCES CTest.cpp CxxTest.cpp GraphTest.cpp Interpreter.cpp Parse.cpp RootsTest.cpp
  USES pathverify_extract)
