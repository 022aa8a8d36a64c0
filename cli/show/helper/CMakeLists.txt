# The helper as `target`, linked with `mpi`, which is a build of the component rankfit_mpi.
function(rankfit_show_helper_for target mpi)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  set(sources capture.cpp main.cpp threads.cpp)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE rankfit_cli ${mpi} fmt::fmt OpenMP::OpenMP_CXX)
endfunction()

rankfit_show_helper_for(rankfit_show_helper rankfit_mpi)
string(JOIN - name rankfit-show ${RANKFIT_MPI_NAME})
set_target_properties(rankfit_show_helper PROPERTIES
  OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)
# This adds the helper alone to an installation that was made with another MPI.
install(TARGETS rankfit_show_helper DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit
        COMPONENT show_helper EXCLUDE_FROM_ALL)
