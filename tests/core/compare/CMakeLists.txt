rankfit_test_program(compare
  SOURCES compare_test.cpp measure_test.cpp
          ${PROJECT_SOURCE_DIR}/tests/backends/topology_source/fake_sysfs.cpp
  LINKS rankfit_api rankfit_fakes
  SUITES comparisons conditions measurements)
