rankfit_test_program(simulated SOURCES cluster_test.cpp memory_test.cpp LINKS rankfit_contract
  SUITES contract cluster memory)
set_tests_properties(simulated.memory PROPERTIES LABELS capped)
