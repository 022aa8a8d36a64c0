rankfit_add_test(docs.manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh)
rankfit_test_program(docs SOURCES findings_test.cpp LINKS rankfit_core SUITES findings)

add_executable(plan_job ${PROJECT_SOURCE_DIR}/docs/examples/plan_job.cpp)
target_link_libraries(plan_job PRIVATE rankfit::rankfit)
rankfit_add_test(docs.plan_job COMMAND plan_job)
set_tests_properties(docs.plan_job PROPERTIES PASS_REGULAR_EXPRESSION
  "rank 7 on node0 has CPUs 40-47,104-111\n.*rank 31 on b has CPUs 44-47\n.*rank 17 on b has CPUs 56-62,120-126\n")
