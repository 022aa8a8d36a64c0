add_executable(rankfit_command main.cpp)
set_target_properties(rankfit_command PROPERTIES
  OUTPUT_NAME rankfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rankfit_command PRIVATE rankfit_parser rankfit_output fmt::fmt)

rankfit_add_subfolders()
