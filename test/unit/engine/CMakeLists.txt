pathverify_unit_test(engine SOURCES ElevatorTest.cpp NestingTest.cpp VerifyTest.cpp USES pathverify_verdict)
