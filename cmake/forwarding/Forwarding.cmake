# Programs that were linked against an earlier version ask for its sonames. Under each of them is a
# small library that passes the C functions on to today's. It opens that library and does not link
# it, because the C++ structs have grown: an old C++ program must stop with an undefined symbol, and
# not run with the wrong layout.
set(earlier_versions 0.1 0.2)

# Gives the library rankfit::<name> its earlier sonames, with the functions of the sources.
function(rankfit_forward name)
  set(today rankfit_shared_${name})
  set(objects rankfit_forwarding_${name})
  set(exports ${package_templates}/c_exports.map)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ OUTPUT_VARIABLE sources)
  add_library(${objects} OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/forward.cpp ${sources})
  target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${objects} PRIVATE ${today})
  target_compile_options(${objects} PRIVATE -fno-exceptions) # so that it needs only the C runtime
  target_compile_definitions(${objects} PRIVATE
    RANKFIT_TODAYS_LIBRARY="$<TARGET_SONAME_FILE_NAME:${today}>")

  set(folder ${CMAKE_INSTALL_LIBDIR})
  if(NOT IS_ABSOLUTE ${folder})
    set(folder "\${CMAKE_INSTALL_PREFIX}/${folder}")
  endif()
  get_target_property(file ${today} OUTPUT_NAME)
  foreach(version IN LISTS earlier_versions)
    # Each is a file of its own and no link, since ldconfig lists a library only by its soname.
    set(soname lib${file}.so.${version})
    set(target ${objects}_${version})
    add_library(${target} MODULE $<TARGET_OBJECTS:${objects}>)
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE
      LINKER:-soname=${soname} LINKER:--version-script=${exports} LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${soname} PREFIX "" SUFFIX ""
      SKIP_BUILD_RPATH ON LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    # Where that version itself is still installed, its programs go on using it, also those in C++.
    install(CODE "
      file(GLOB rankfit_release \"\$ENV{DESTDIR}${folder}/${soname}.*\")
      if(NOT rankfit_release)
        file(REMOVE \"\$ENV{DESTDIR}${folder}/${soname}\")
        file(INSTALL \"$<TARGET_FILE:${target}>\" TYPE MODULE DESTINATION \"${folder}\")
      endif()")
  endforeach()
endfunction()

rankfit_forward(rankfit core.cpp)
if(RANKFIT_WITH_MPI)
  # A program may have named this library alone, so it has the other functions too.
  rankfit_forward(mpi core.cpp mpi.cpp)
endif()
