rankfit_test_program(order
  SOURCES mapper_test.cpp reorder_test.cpp slots_test.cpp traffic_test.cpp
  LINKS rankfit_contract
  SUITES mapper reordering slot_trees traffic_files)
