rankfit_component(devices
  SOURCES live_devices.cpp
  PUBLIC rankfit_topology
  PRIVATE rankfit_cuda rankfit_driverless rankfit_hip)
