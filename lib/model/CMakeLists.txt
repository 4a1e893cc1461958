pathverify_library(model SOURCES Program.cpp)
