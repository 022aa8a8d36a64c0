rankfit_component(fake SOURCES sources.cpp PUBLIC rankfit_topology)
rankfit_add_subfolders()
