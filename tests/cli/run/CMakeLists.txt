rankfit_test_program(run
  SOURCES environment_test.cpp launch_test.cpp
  LINKS rankfit_cli
  SUITES environment visibility appointments advice)

foreach(script program meeting variables)
  rankfit_add_test(run.${script}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:probe>)
endforeach()

rankfit_add_subfolders()
