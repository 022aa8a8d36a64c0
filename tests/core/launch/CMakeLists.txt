rankfit_test_program(launch
  SOURCES environment_test.cpp holdings_test.cpp launch_line_test.cpp
          launcher_test.cpp local_rank_test.cpp visibility_test.cpp
  LINKS rankfit_fakes
  SUITES advice environment holdings launch_lines launchers local_ranks nesting visibility)
