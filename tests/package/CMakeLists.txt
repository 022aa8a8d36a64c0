set(settings env CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} BUILD=${PROJECT_BINARY_DIR}
  CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CFLAGS=${CMAKE_CXX_FLAGS}"
  "CXXFLAGS=${CMAKE_CXX_FLAGS}" STANDS_ALONE=$<BOOL:${RANKFIT_CAN_STAND_ALONE}> MPICC=${MPI_C_COMPILER} LIBDIR=${CMAKE_INSTALL_LIBDIR}
  DRIVER=$<TARGET_FILE_DIR:stand_in_cuda>)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

rankfit_add_test(package.installed COMMAND ${settings} ${here}/installed.sh)
rankfit_add_test(package.archives LABELS release COMMAND ${settings} ${here}/archives.sh)
rankfit_add_test(package.fetch_content LABELS release TIMEOUT 3600
  COMMAND ${settings} ${here}/fetch_content.sh)
# Both write the build folder's install manifest.
set_tests_properties(package.installed package.archives PROPERTIES RESOURCE_LOCK install)
