# What users get: three shared libraries, the command, and the files that let builds find them.
include(CMakePackageConfigHelpers)

set(package_templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rankfit)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The shared library rankfit::<name>, linked from the objects of COMPONENTS. It exports their public
# symbols and installs their public headers; what else they need comes from the static libraries.
function(rankfit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;DESCRIPTION" "COMPONENTS;PUBLIC")
  set(target rankfit_shared_${name})
  set(exports ${package_templates}/exports.map)
  add_library(${target} SHARED)
  add_library(rankfit::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${arg_FILE} EXPORT_NAME ${name} LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INSTALL_RPATH "$ORIGIN;${CMAKE_INSTALL_RPATH}" INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${exports} LINKER:--exclude-libs=ALL LINKER:--as-needed)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC})
  foreach(component IN LISTS arg_COMPONENTS)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:rankfit_${component}>)
    target_link_libraries(${target} PRIVATE rankfit_${component})
    get_target_property(folders rankfit_${component} RANKFIT_PUBLIC_HEADERS)
    foreach(folder IN LISTS folders)
      target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${folder}>)
      install(DIRECTORY ${folder}/ TYPE INCLUDE)
    endforeach()
  endforeach()
  install(TARGETS ${target} EXPORT ${target} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target} NAMESPACE rankfit:: FILE ${arg_FILE}-targets.cmake
          DESTINATION ${package_folder})
  rankfit_pkgconfig(${arg_FILE} "${arg_DESCRIPTION}")
endfunction()

# Its paths start from the file's own folder, so that the installed tree can be moved.
function(rankfit_pkgconfig library description)
  string(REPLACE _ - module ${library})
  if(NOT module STREQUAL rankfit)
    set(requires "rankfit = ${PROJECT_VERSION}")
  endif()
  file(RELATIVE_PATH includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${package_templates}/module.pc.in pkgconfig/${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${module}.pc DESTINATION ${pkgconfig_folder})
endfunction()

rankfit_library(rankfit FILE rankfit DESCRIPTION "${PROJECT_DESCRIPTION}"
  COMPONENTS base topology transport core formats backends api c c_handles
  PUBLIC $<BUILD_INTERFACE:cereal::cereal>)
add_dependencies(rankfit_shared_rankfit rankfit_gpu_query)
install(TARGETS rankfit_gpu_query DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit)
rankfit_library(testing FILE rankfit_testing
  DESCRIPTION "A simulated cluster and fake machines, for testing programs that use rankfit"
  COMPONENTS fakes
  PUBLIC rankfit::rankfit)
if(RANKFIT_WITH_MPI)
  # The installed package chooses MPI's target by the languages of the project that finds it.
  rankfit_library(mpi FILE rankfit_mpi
    DESCRIPTION "The MPI and C entry points of rankfit; build with your MPI's compiler wrapper"
    COMPONENTS mpi c_handles
    PUBLIC rankfit::rankfit $<BUILD_INTERFACE:MPI::MPI_CXX>)
  install(FILES bindings/fortran/rankfit.f90 bindings/fortran/reorder.f90
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rankfit)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/forwarding/Forwarding.cmake)

install(TARGETS rankfit_command)
if(TARGET rankfit_show_helper)
  set_target_properties(rankfit_show_helper PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rankfit_show_helper DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit)
endif()
install(FILES cli/rankfit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/rankfit.bash RENAME rankfit
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

configure_package_config_file(${package_templates}/rankfit-config.cmake.in
  package/rankfit-config.cmake INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/rankfit-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  include(${package_templates}/Archives.cmake)
  add_subdirectory(docs/examples) # they link these libraries, as a user's programs do
endif()
