rankfit_component(core PUBLIC rankfit_topology rankfit_transport PRIVATE Boost::headers)
