rankfit_component(topology PUBLIC rankfit_base)
