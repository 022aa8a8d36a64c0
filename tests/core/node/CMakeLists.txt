rankfit_test_program(node
  SOURCES divide_test.cpp expert_test.cpp gpu_sets_test.cpp optimum_test.cpp requests_test.cpp
          pattern_test.cpp pick_test.cpp plan_property_test.cpp plan_test.cpp sharing_test.cpp
  LINKS rankfit_fakes
  SUITES dividing expert_answers gpu_sets nic_choice optimum patterns picks plan_promises plans
         requests sharing sites)
