include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)

# The probes are programs for rankfit run to start. The scripts find the others beside the first.
add_library(probe_report STATIC probe_report.cpp)
target_link_libraries(probe_report PUBLIC rankfit_api fmt::fmt)
add_executable(probe probe.cpp)
target_link_libraries(probe PRIVATE probe_report)
add_dependencies(probe rankfit_command stand_in_cuda stand_in_hip)

foreach(mpi IN LISTS RANKFIT_MPIS)
  add_executable(probe_${mpi} probe_mpi.cpp)
  target_link_libraries(probe_${mpi} PRIVATE probe_report rankfit_rig_${mpi})
  rankfit_add_test(launchers.${mpi} LABELS mpi
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${mpi}.sh $<TARGET_FILE:probe>)
endforeach()

if("mpich" IN_LIST RANKFIT_MPIS)
  add_executable(probe_session probe_session.cpp)
  target_link_libraries(probe_session PRIVATE rankfit_mpi_mpich rankfit_rig_mpich)
endif()

if("openmpi" IN_LIST RANKFIT_MPIS AND "mpich" IN_LIST RANKFIT_MPIS)
  rankfit_add_test(launchers.slurm LABELS slurm
    COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/slurm/run.sh
            ${CMAKE_CURRENT_SOURCE_DIR}/slurm.sh $<TARGET_FILE:probe>)
endif()
