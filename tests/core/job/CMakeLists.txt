rankfit_test_program(job SOURCES job_test.cpp LINKS rankfit_fakes SUITES jobs)
