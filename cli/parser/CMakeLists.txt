rankfit_component(parser SOURCES parser.cpp PUBLIC rankfit_options PRIVATE rankfit_output CLI11::CLI11)
target_compile_definitions(rankfit_parser PRIVATE RANKFIT_VERSION="${PROJECT_VERSION}")
