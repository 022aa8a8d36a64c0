rankfit_component(files SOURCES files.cpp PUBLIC rankfit_base)
