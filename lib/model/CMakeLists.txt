pathverify_library(model SOURCES Print.cpp Program.cpp)
