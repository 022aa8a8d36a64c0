rankfit_test_program(core SOURCES pipeline_test.cpp LINKS rankfit_fakes SUITES pipeline)

rankfit_add_subfolders()
