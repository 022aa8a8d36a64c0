rankfit_test_program(options SOURCES settings_test.cpp LINKS rankfit_core SUITES settings)
