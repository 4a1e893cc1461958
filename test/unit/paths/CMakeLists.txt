pathverify_unit_test(paths
  SOURCES ExamplesTest.cpp LimitsTest.cpp TheoremsTest.cpp
  USES pathverify_paths)
