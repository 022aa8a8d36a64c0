rankfit_component(driverless
  SOURCES amd.cpp intel.cpp machine_files.cpp nvidia.cpp visibility.cpp
  PUBLIC rankfit_sysfs)
