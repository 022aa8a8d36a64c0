rankfit_test_program(simulated SOURCES cluster_test.cpp LINKS rankfit_contract
  SUITES contract cluster)
