rankfit_component(load SOURCES load_topology.cpp PUBLIC rankfit_topology
  PRIVATE rankfit_files rankfit_hwloc rankfit_nccl rankfit_presets rankfit_sysfs)
