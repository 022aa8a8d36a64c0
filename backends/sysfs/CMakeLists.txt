rankfit_component(sysfs
  SOURCES capture.cpp cgroup.cpp cpus.cpp gpus.cpp nics.cpp nodes.cpp pci.cpp sysfs.cpp tree.cpp
  PUBLIC rankfit_topology rankfit_files rankfit_hardware)
