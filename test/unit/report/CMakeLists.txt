pathverify_unit_test(report SOURCES ReportTest.cpp SarifLimitsTest.cpp ThreadsTest.cpp USES pathverify_report)
