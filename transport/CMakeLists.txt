rankfit_component(transport PUBLIC rankfit_base cereal::cereal PRIVATE Boost::headers)
