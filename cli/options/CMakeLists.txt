rankfit_component(options SOURCES options.cpp PUBLIC rankfit_core)
