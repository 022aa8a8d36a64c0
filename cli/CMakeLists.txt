rankfit_component(cli EXCEPT "^main.cpp|^show/helper/"
  PUBLIC rankfit_simulate nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 yaml-cpp::yaml-cpp)
file(RELATIVE_PATH bin_to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
target_compile_definitions(rankfit_cli PRIVATE RANKFIT_BIN_TO_LIBEXEC="${bin_to_libexec}")

add_executable(rankfit_command main.cpp)
set_target_properties(rankfit_command PROPERTIES
  OUTPUT_NAME rankfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
rankfit_link_standalone(rankfit_command rankfit_cli)
rankfit_link_for_quick_start(rankfit_command)
if(RANKFIT_WITH_HWLOC)
  target_link_libraries(rankfit_command PRIVATE rankfit_hwloc_serving)
endif()

if(RANKFIT_WITH_MPI)
  add_subdirectory(show/helper)
endif()

# The scripts find the command from their own place, so that the installed tree can be moved.
foreach(script site-prolog task-prolog)
  set(helpers_to_command ../../rankfit)
  configure_file(prolog/${script}.sh ${PROJECT_BINARY_DIR}/libexec/rankfit/${script} @ONLY)
  file(RELATIVE_PATH helpers_to_command ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rankfit
       ${CMAKE_INSTALL_FULL_BINDIR}/rankfit)
  configure_file(prolog/${script}.sh ${script} @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/${script}
          DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit)
endforeach()
