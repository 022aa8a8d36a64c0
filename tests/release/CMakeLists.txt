# Each folder here holds what one released version was given, and what it answered.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
rankfit_add_test(release.files COMMAND ${here}/files.sh ${here}/0.1)
rankfit_add_test(release.programs
  COMMAND env CMAKE=${CMAKE_COMMAND} BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
          CXX=${CMAKE_CXX_COMPILER} "CFLAGS=${CMAKE_CXX_FLAGS}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
          MPICC=${MPI_C_COMPILER} DRIVER=$<TARGET_FILE_DIR:stand_in_cuda> ${here}/programs.sh)
# Installing writes the build folder's manifest.
set_tests_properties(release.programs PROPERTIES RESOURCE_LOCK install)
