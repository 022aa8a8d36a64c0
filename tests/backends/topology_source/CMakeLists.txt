set(sources contract.cpp fake_sysfs.cpp nccl.cpp presets.cpp sysfs_cpus.cpp sysfs_devices.cpp)
set(suites contract nccl presets sysfs_cpus sysfs_devices)
if(RANKFIT_WITH_HWLOC)
  list(APPEND sources hwloc.cpp)
  list(APPEND suites hwloc)
endif()
rankfit_test_program(sources SOURCES ${sources} SUITES ${suites}
  LINKS rankfit_api rankfit_fakes Threads::Threads)
target_compile_definitions(test_sources PRIVATE RANKFIT_WITH_HWLOC=$<BOOL:${RANKFIT_WITH_HWLOC}>)

if(RANKFIT_WITH_HWLOC)
  rankfit_test_program(sysfs SOURCES against_hwloc.cpp SUITES live snapshots
    LINKS rankfit_api PkgConfig::hwloc)
  set_tests_properties(sysfs.snapshots PROPERTIES LABELS corpus)
endif()
