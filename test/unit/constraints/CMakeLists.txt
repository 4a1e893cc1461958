pathverify_unit_test(constraints
  SOURCES FactsTest.cpp LatticeTest.cpp MemoryTest.cpp RelationsTest.cpp WitnessTest.cpp
  USES pathverify_constraints)
