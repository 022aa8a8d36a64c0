rankfit_test_program(audit
  SOURCES advice_test.cpp findings_test.cpp plans_test.cpp trade_test.cpp
  LINKS rankfit_fakes rankfit_api
  SUITES advice findings plans plans_corpus trades)
if(NOT RANKFIT_WITH_HWLOC)
  set_tests_properties(audit.plans_corpus PROPERTIES DISABLED ON)
endif()
