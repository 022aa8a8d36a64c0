rankfit_test_program(audit
  SOURCES findings_test.cpp plans_test.cpp remedy_test.cpp
  LINKS rankfit_audit rankfit_fake rankfit_load rankfit_presets
  SUITES findings plans plans_corpus remedies)
if(NOT RANKFIT_WITH_HWLOC)
  set_tests_properties(audit.plans_corpus PROPERTIES DISABLED ON)
endif()
