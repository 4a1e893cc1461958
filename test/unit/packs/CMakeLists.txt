pathverify_unit_test(packs SOURCES PacksTest.cpp USES pathverify_rules)
