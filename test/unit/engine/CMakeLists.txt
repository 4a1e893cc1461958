pathverify_unit_test(engine SOURCES ElevatorTest.cpp VerifyTest.cpp USES pathverify_engine)
