rankfit_component(linux
  SOURCES affinity.cpp ancestry.cpp apply.cpp launcher.cpp launcher_families.cpp linux_binder.cpp
          live_topology.cpp openmp.cpp
  PUBLIC rankfit_core
  PRIVATE rankfit_files rankfit_load Threads::Threads ${CMAKE_DL_LIBS})
