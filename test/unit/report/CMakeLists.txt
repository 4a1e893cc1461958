pathverify_unit_test(report SOURCES ReportTest.cpp ThreadsTest.cpp USES pathverify_report)
