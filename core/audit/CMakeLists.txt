rankfit_component(audit
  SOURCES audit.cpp cpu_checks.cpp gpu_checks.cpp nic_checks.cpp remedy.cpp standing.cpp
  PUBLIC rankfit_core)
