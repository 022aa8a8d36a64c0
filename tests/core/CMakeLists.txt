rankfit_test_program(core
  SOURCES divide_test.cpp job_test.cpp matcher_test.cpp pattern_test.cpp pick_test.cpp
          pipeline_test.cpp plan_property_test.cpp plan_test.cpp
  LINKS rankfit_core rankfit_cluster rankfit_fake rankfit_presets
  SUITES dividing exports hostfiles jobs matcher nic_choice patterns picks pipeline plan_promises
         plans sites)
