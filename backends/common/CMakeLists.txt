rankfit_component(hardware SOURCES hardware.cpp PUBLIC rankfit_topology)
rankfit_component(xml SOURCES xml.cpp PUBLIC rankfit_base pugixml::pugixml)
