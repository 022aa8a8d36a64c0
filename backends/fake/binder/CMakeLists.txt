rankfit_component(fake_binder SOURCES binder.cpp PUBLIC rankfit_fake rankfit_linux)
