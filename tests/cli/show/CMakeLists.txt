rankfit_test_program(show
  SOURCES collect_test.cpp formats_test.cpp nics_in_use_test.cpp running_job_test.cpp
  LINKS rankfit_cli
        pugixml::pugixml yaml-cpp::yaml-cpp
  SUITES collection formats nics running_jobs)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
rankfit_add_test(show.scenario COMMAND ${here}/scenario.sh)
add_executable(busy_rank busy.c)
target_link_libraries(busy_rank PRIVATE Threads::Threads)
target_compile_definitions(busy_rank PRIVATE _GNU_SOURCE)
rankfit_add_test(show.outside COMMAND ${here}/outside.sh $<TARGET_FILE:busy_rank>)
rankfit_add_test(show.measure
  COMMAND ${here}/measure.sh $<TARGET_FILE_DIR:stand_in_cuda> $<TARGET_FILE_DIR:stand_in_hip>)
if(NOT RANKFIT_WITH_MPI)
  rankfit_add_test(show.alone COMMAND rankfit_command show)
  set_tests_properties(show.alone PROPERTIES PASS_REGULAR_EXPRESSION "1 rank on 1 node")
  return()
endif()

add_library(stand_in_cray_mpich MODULE cray_mpich.c)
target_link_libraries(stand_in_cray_mpich PRIVATE MPI::MPI_C)
set_target_properties(stand_in_cray_mpich PROPERTIES C_VISIBILITY_PRESET default)

# A helper for the MPI that the build does not use.
include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)
foreach(mpi IN LISTS RANKFIT_MPIS)
  get_target_property(is_default rankfit_mpi_${mpi} ALIASED_TARGET)
  if(NOT is_default)
    rankfit_show_helper_for(show_helper_${mpi} rankfit_mpi_${mpi})
    set_target_properties(show_helper_${mpi} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()

set(cuda $<TARGET_FILE_DIR:stand_in_cuda>)
rankfit_add_test(show.without_mpi COMMAND ${here}/without_mpi.sh ${cuda})
rankfit_add_test(show.mpi LABELS mpi
  COMMAND ${here}/mpi.sh ${cuda} $<TARGET_FILE:stand_in_cray_mpich> ${CMAKE_CURRENT_BINARY_DIR}
          $<TARGET_FILE_DIR:rankfit_shared_mpi>)
foreach(mpi openmpi mpich intel mvapich)
  rankfit_add_test(show.conda_${mpi} LABELS mpi COMMAND ${here}/other_mpi.sh ${mpi})
endforeach()
rankfit_add_test(show.slurm LABELS slurm
  COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/slurm/run.sh ${here}/slurm.sh ${cuda})
# The limit allows for sharing the cores with a slow test that compiles on all of them.
rankfit_add_test(show.guest LABELS vm release TIMEOUT 3600 COMMAND
  ${PROJECT_SOURCE_DIR}/tests/rigs/qemu/run.sh ${here}/guest.sh ${cuda})
