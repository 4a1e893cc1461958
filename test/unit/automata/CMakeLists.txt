pathverify_unit_test(automata
  SOURCES KindsTest.cpp LawsTest.cpp RegexTest.cpp
  USES pathverify_rules)
