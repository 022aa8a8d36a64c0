rankfit_component(presets SOURCES model.cpp presets.cpp PUBLIC rankfit_fake)
