pathverify_unit_test(rules
  SOURCES LanguageTest.cpp LoadRulesTest.cpp MistakesTest.cpp
  USES pathverify_rules)
