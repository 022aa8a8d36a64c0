rankfit_component(output
  SOURCES document.cpp folding.cpp plan_document.cpp plan_table.cpp table.cpp terminal.cpp
  PUBLIC rankfit_core nlohmann_json::nlohmann_json
  PRIVATE rankfit_files yaml-cpp::yaml-cpp)
