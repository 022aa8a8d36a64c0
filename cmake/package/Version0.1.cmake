# C and Fortran programs that were linked against version 0.1 ask for its sonames. This library has
# today's C interface under those. It exports no C++ name, because the C++ structs have grown: an old
# C++ program must stop with an undefined symbol, not run with the wrong layout.
set(old_library librankfit_mpi.so.0.1)
set(exports ${package_templates}/c_exports.map)
add_library(rankfit_c_0_1 MODULE $<TARGET_OBJECTS:rankfit_mpi> $<TARGET_OBJECTS:rankfit_c_handles>)
target_link_libraries(rankfit_c_0_1 PRIVATE rankfit_mpi)
target_link_options(rankfit_c_0_1 PRIVATE LINKER:-soname=${old_library}
  LINKER:--version-script=${exports} LINKER:--as-needed LINKER:--gc-sections)
set_target_properties(rankfit_c_0_1 PROPERTIES OUTPUT_NAME ${old_library} PREFIX "" SUFFIX ""
  LINKER_LANGUAGE CXX LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH_USE_LINK_PATH ON)

# Version 0.1 installed this name as a link. Where it is still there, its programs go on using it.
set(installed "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}")
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(installed "\$ENV{DESTDIR}${CMAKE_INSTALL_LIBDIR}")
endif()
install(CODE "if(NOT IS_SYMLINK \"${installed}/${old_library}\")")
install(TARGETS rankfit_c_0_1 DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(CODE "file(CREATE_LINK ${old_library} \"${installed}/librankfit.so.0.1\" SYMBOLIC)")
install(CODE "endif()")
