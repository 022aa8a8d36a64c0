rankfit_component(api EXCEPT "^(c|mpi|python|scenario)/"
  PUBLIC rankfit_backends
  PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
add_subdirectory(c)

# Scenarios run on the fakes, which the main library does not link.
rankfit_component(scenario FOLDERS scenario
  PUBLIC rankfit_api rankfit_fakes
  PRIVATE nlohmann_json::nlohmann_json)

if(RANKFIT_WITH_MPI)
  add_subdirectory(mpi)
endif()
