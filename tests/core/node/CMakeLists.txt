rankfit_test_program(node
  SOURCES divide_test.cpp pattern_test.cpp pick_test.cpp plan_property_test.cpp plan_test.cpp
  LINKS rankfit_fakes
  SUITES dividing nic_choice patterns picks plan_promises plans sites)
