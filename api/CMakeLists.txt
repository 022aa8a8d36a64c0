# api/mpi/ is built with the rest of librankfit_mpi, in bindings/c/mpi/.
rankfit_component(api EXCEPT "^(mpi|scenario)/"
  PUBLIC rankfit_backends
  PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)

# Scenarios run on the fakes, which the main library does not link.
rankfit_component(scenario FOLDERS scenario
  PUBLIC rankfit_api rankfit_fakes
  PRIVATE nlohmann_json::nlohmann_json)
