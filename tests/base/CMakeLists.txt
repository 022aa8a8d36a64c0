rankfit_test_program(base SOURCES base_test.cpp thread_pool_test.cpp LINKS rankfit_base
  SUITES text files thread_pool)
