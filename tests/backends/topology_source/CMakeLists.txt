set(sources contract.cpp data_direct.cpp fake_sysfs.cpp hints.cpp links.cpp nccl.cpp pasted.cpp
  presets.cpp sysfs_cpus.cpp sysfs_devices.cpp topo_json.cpp unlike.cpp)
set(suites contract data_direct hints links nccl pasted presets sysfs_cpus sysfs_devices topo_json
  unlike)
if(RANKFIT_WITH_HWLOC)
  list(APPEND sources hwloc.cpp hwloc_links.cpp)
  list(APPEND suites hwloc hwloc_links)
endif()
rankfit_test_program(sources SOURCES ${sources} SUITES ${suites}
  LINKS rankfit_api rankfit_fakes Threads::Threads)
target_compile_definitions(test_sources PRIVATE RANKFIT_WITH_HWLOC=$<BOOL:${RANKFIT_WITH_HWLOC}>
  STAND_IN_NVML="$<TARGET_FILE:stand_in_nvml>" STAND_IN_MLX5="$<TARGET_FILE:stand_in_mlx5>")
add_dependencies(test_sources stand_in_nvml stand_in_mlx5)
rankfit_add_test(sources.nvml_toolkit LABELS conda
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nvml_toolkit.sh ${CMAKE_CXX_COMPILER})

if(RANKFIT_WITH_HWLOC)
  rankfit_test_program(sysfs SOURCES against_hwloc.cpp SUITES live snapshots
    LINKS rankfit_api PkgConfig::hwloc)
  set_tests_properties(sysfs.snapshots PROPERTIES LABELS corpus)
endif()
