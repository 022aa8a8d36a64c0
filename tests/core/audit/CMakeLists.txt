rankfit_test_program(audit
  SOURCES findings_test.cpp plans_test.cpp
  LINKS rankfit_fakes rankfit_api
  SUITES findings plans plans_corpus)
if(NOT RANKFIT_WITH_HWLOC)
  set_tests_properties(audit.plans_corpus PROPERTIES DISABLED ON)
endif()
