pathverify_unit_test(report SOURCES ReportTest.cpp USES pathverify_report)
