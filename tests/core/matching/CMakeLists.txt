rankfit_test_program(matching SOURCES matcher_test.cpp LINKS rankfit_fakes SUITES matcher)
