if(NOT RANKFIT_WITH_MPI)
  return()
endif()
add_executable(bench_collectives bare_mpi.cpp main.cpp)
target_link_libraries(bench_collectives PRIVATE rankfit_mpi rankfit_fakes rankfit_timings)
file(GENERATE OUTPUT mpiexec.txt CONTENT "${MPIEXEC_EXECUTABLE}\n")

if(RANKFIT_BUILD_TESTS)
  rankfit_add_test(benchmarks.collectives_agree LABELS mpi
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} --check)
endif()
