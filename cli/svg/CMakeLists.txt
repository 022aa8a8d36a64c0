rankfit_component(svg SOURCES colours.cpp devices.cpp machine_svg.cpp shapes.cpp PUBLIC rankfit_core)
