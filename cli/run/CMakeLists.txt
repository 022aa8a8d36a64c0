rankfit_component(run
  SOURCES advice.cpp appointment.cpp program_environment.cpp visibility.cpp
  PUBLIC rankfit_core rankfit_linux rankfit_local)
target_sources(rankfit_command PRIVATE command.cpp start.cpp)
target_link_libraries(rankfit_command PRIVATE rankfit_run rankfit_devices rankfit_files)
