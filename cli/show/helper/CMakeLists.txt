find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(rankfit_show_helper capture.cpp inspect.cpp main.cpp observe.cpp)
set_target_properties(rankfit_show_helper PROPERTIES
  OUTPUT_NAME rankfit-show RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)
target_link_libraries(rankfit_show_helper PRIVATE rankfit_cli rankfit_mpi fmt::fmt OpenMP::OpenMP_CXX)
