rankfit_add_test(docs.manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh)
rankfit_test_program(docs SOURCES findings_test.cpp LINKS rankfit_core SUITES findings)

add_executable(plan_job ${PROJECT_SOURCE_DIR}/docs/examples/plan_job.cpp)
target_link_libraries(plan_job PRIVATE rankfit::rankfit)
rankfit_add_test(docs.plan_job COMMAND plan_job)
set_tests_properties(docs.plan_job PROPERTIES PASS_REGULAR_EXPRESSION
  "rank 7 on node0 has CPUs 40-47,104-111\n.*rank 31 on b has CPUs 44-47\n.*rank 17 on b has CPUs 56-62,120-126\n")

add_executable(simulated_pick ${PROJECT_SOURCE_DIR}/docs/examples/simulated_pick.cpp)
target_link_libraries(simulated_pick PRIVATE rankfit::testing)
rankfit_add_test(docs.simulated_pick COMMAND simulated_pick)
set_tests_properties(docs.simulated_pick PROPERTIES
  PASS_REGULAR_EXPRESSION "rank 7: CPUs [-0-9,]+, GPU [0-7], local\n"
  FAIL_REGULAR_EXPRESSION "package|remote")
