rankfit_component(topology
  SOURCES cpu_set.cpp devices.cpp paths.cpp pci.cpp topology.cpp
  PUBLIC rankfit_base)
