include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
if(NOT TARGET rankfit_recorder OR NOT "openmpi" IN_LIST RANKFIT_MPIS OR NOT "mpich" IN_LIST RANKFIT_MPIS)
  return()
endif()

# The tests make installations with either recorder, or both.
foreach(mpi IN LISTS RANKFIT_MPIS)
  rankfit_recorder_for(recorder_${mpi} rankfit_rig_${mpi})
  set_target_properties(recorder_${mpi} PROPERTIES
    OUTPUT_NAME rankfit-record-${PROJECT_VERSION}-${mpi} EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(recorder_${mpi} rankfit_preload)
endforeach()

set(on_loopback ${PROJECT_SOURCE_DIR}/tests/rigs/loopback.sh)
set(recorders ${CMAKE_CURRENT_BINARY_DIR})
foreach(mpi openmpi mpich)
  rankfit_add_test(record.${mpi} LABELS mpi COMMAND ${here}/exact.sh ${recorders} ${mpi})
endforeach()
foreach(mpi openmpi mpich intel)
  rankfit_add_test(record.conda_${mpi} LABELS mpi conda
    COMMAND ${here}/exact.sh ${recorders} conda_${mpi})
endforeach()
rankfit_add_test(record.conda_mvapich LABELS mpi conda release
  COMMAND ${here}/exact.sh ${recorders} conda_mvapich)
rankfit_add_test(record.obstacles LABELS mpi COMMAND ${on_loopback} ${here}/obstacles.sh ${recorders})
rankfit_add_test(record.second_mpi LABELS mpi release TIMEOUT 1800
  COMMAND ${on_loopback} ${here}/second_mpi.sh ${recorders})
rankfit_add_test(record.lammps LABELS mpi release COMMAND ${on_loopback} ${here}/lammps.sh ${recorders})
rankfit_add_test(record.slurm LABELS slurm
  COMMAND env SLURM_RIG_NODES=2 SLURM_RIG_NODE=CPUs=2 ${PROJECT_SOURCE_DIR}/tests/rigs/slurm/run.sh
          ${here}/slurm.sh ${recorders})
