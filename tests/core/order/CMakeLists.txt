rankfit_test_program(order
  SOURCES grid_test.cpp mapper_test.cpp reorder_test.cpp slots_test.cpp
  LINKS rankfit_contract
  SUITES grids mapper reordering slot_trees)
