pathverify_unit_test(report SOURCES RatchetTest.cpp ReportTest.cpp SarifLimitsTest.cpp ThreadsTest.cpp
  USES pathverify_report)
