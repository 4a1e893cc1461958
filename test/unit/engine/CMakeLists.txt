pathverify_unit_test(engine
  SOURCES EffectTest.cpp ElevatorTest.cpp JoinTest.cpp NestingTest.cpp SummaryTest.cpp VerifyTest.cpp
  USES pathverify_verdict)
