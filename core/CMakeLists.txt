rankfit_component(core
  SOURCES placement.cpp
  PUBLIC rankfit_topology rankfit_transport
  PRIVATE Boost::headers)
rankfit_add_subfolders()
