pathverify_unit_test(driver SOURCES EditsTest.cpp USES pathverify_driver)
