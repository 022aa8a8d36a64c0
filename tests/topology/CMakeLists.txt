rankfit_test_program(topology
  SOURCES model_test.cpp paths_test.cpp topology_test.cpp
  LINKS rankfit_topology
  SUITES cpu_sets addresses machines model paths)
