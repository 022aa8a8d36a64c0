rankfit_test_program(base SOURCES base_test.cpp LINKS rankfit_files SUITES text files)
