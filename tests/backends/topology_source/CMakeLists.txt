set(sources contract.cpp fake_sysfs.cpp hints.cpp links.cpp nccl.cpp presets.cpp sysfs_cpus.cpp
  sysfs_devices.cpp unlike.cpp)
set(suites contract hints links nccl presets sysfs_cpus sysfs_devices unlike)
if(RANKFIT_WITH_HWLOC)
  list(APPEND sources hwloc.cpp hwloc_links.cpp)
  list(APPEND suites hwloc hwloc_links)
endif()
rankfit_test_program(sources SOURCES ${sources} SUITES ${suites}
  LINKS rankfit_api rankfit_fakes Threads::Threads)
target_compile_definitions(test_sources PRIVATE RANKFIT_WITH_HWLOC=$<BOOL:${RANKFIT_WITH_HWLOC}>
  STAND_IN_NVML="$<TARGET_FILE:stand_in_nvml>")
add_dependencies(test_sources stand_in_nvml)

if(RANKFIT_WITH_HWLOC)
  rankfit_test_program(sysfs SOURCES against_hwloc.cpp SUITES live snapshots
    LINKS rankfit_api PkgConfig::hwloc)
  set_tests_properties(sysfs.snapshots PROPERTIES LABELS corpus)
endif()
