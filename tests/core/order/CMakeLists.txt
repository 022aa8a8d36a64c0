rankfit_test_program(order
  SOURCES grid_test.cpp mapper_test.cpp mesh_test.cpp node_order_test.cpp reorder_test.cpp slots_test.cpp
  LINKS rankfit_contract
  SUITES grids mapper meshes node_orders reordering slot_trees)
