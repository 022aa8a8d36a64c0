rankfit_component(show
  SOURCES blocks.cpp collect.cpp document.cpp job_report.cpp nics_in_use.cpp node_report.cpp
          options.cpp picture.cpp render.cpp scenario_report.cpp
  PUBLIC rankfit_audit rankfit_options
  PRIVATE rankfit_output rankfit_scenario rankfit_svg pugixml::pugixml)

target_sources(rankfit_command PRIVATE command.cpp)
target_link_libraries(rankfit_command PRIVATE rankfit_show)
file(RELATIVE_PATH bin_to_libexec ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
target_compile_definitions(rankfit_command PRIVATE
  RANKFIT_BIN_TO_LIBEXEC="${bin_to_libexec}" RANKFIT_HAS_SHOW_HELPER=$<BOOL:${RANKFIT_WITH_MPI}>)

if(RANKFIT_WITH_MPI)
  add_subdirectory(helper)
endif()
