rankfit_component(topo SOURCES document.cpp remarks.cpp table.cpp PUBLIC rankfit_output)

target_sources(rankfit_command PRIVATE command.cpp)
target_link_libraries(rankfit_command PRIVATE rankfit_load rankfit_svg rankfit_sysfs rankfit_topo)
