rankfit_component(formats
  PUBLIC rankfit_core
  PRIVATE Boost::headers nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp pugixml::pugixml)
