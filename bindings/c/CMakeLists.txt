rankfit_component(c EXCEPT "(^|/)(gpu_query|handles|mpi)/"
  PUBLIC rankfit_api
  PRIVATE nlohmann_json::nlohmann_json)

# The functions on options and placements are in librankfit_mpi too, since C and Fortran programs may
# link that library alone.
rankfit_component(c_handles FOLDERS handles PUBLIC rankfit_c)

# The helper's name has the version, because it answers in a form that may change.
add_executable(rankfit_gpu_query gpu_query/main.cpp)
rankfit_link_standalone(rankfit_gpu_query rankfit_c)
set_target_properties(rankfit_gpu_query PROPERTIES OUTPUT_NAME rankfit-gpus-${PROJECT_VERSION}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)

if(RANKFIT_WITH_MPI)
  add_subdirectory(mpi)
endif()
