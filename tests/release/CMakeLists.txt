# Each folder here holds what one released version was given, and what it answered.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(settings env CMAKE=${CMAKE_COMMAND} BUILD=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR}
  CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CFLAGS=${CMAKE_CXX_FLAGS}"
  "CXXFLAGS=${CMAKE_CXX_FLAGS}" MPICC=${MPI_C_COMPILER} MPIEXEC=${MPIEXEC_EXECUTABLE}
  DRIVER=$<TARGET_FILE_DIR:stand_in_cuda>)

set(versions 0.1 0.2)
set(commits 5e651be 4f99902)
foreach(version commit IN ZIP_LISTS versions commits)
  rankfit_add_test(release.${version}.files COMMAND ${here}/files.sh ${here}/${version})
  rankfit_add_test(release.${version}.programs
    COMMAND ${settings} ${here}/programs.sh ${version} ${commit})
  # Installing writes the build folder's manifest.
  set_tests_properties(release.${version}.programs PROPERTIES RESOURCE_LOCK install)
  if(EXISTS ${here}/${version}/python)
    rankfit_add_test(release.${version}.python
      COMMAND ${settings} ${here}/python.sh ${here}/${version}/python)
  endif()
endforeach()
