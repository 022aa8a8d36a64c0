rankfit_component(scenario
  SOURCES json_input.cpp scenario.cpp simulation.cpp
  PUBLIC rankfit_core rankfit_cluster
  PRIVATE rankfit_fake rankfit_files rankfit_load nlohmann_json::nlohmann_json)
