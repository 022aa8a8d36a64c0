rankfit_component(base)
