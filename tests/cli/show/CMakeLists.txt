rankfit_test_program(show
  SOURCES collect_test.cpp formats_test.cpp nics_in_use_test.cpp
  LINKS rankfit_cli
        pugixml::pugixml yaml-cpp::yaml-cpp
  SUITES collection formats nics)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
rankfit_add_test(show.scenario COMMAND ${here}/scenario.sh)
if(NOT RANKFIT_WITH_MPI)
  rankfit_add_test(show.not_built_in COMMAND rankfit_command show)
  set_tests_properties(show.not_built_in PROPERTIES PASS_REGULAR_EXPRESSION "not built in")
  return()
endif()

add_library(stand_in_cray_mpich MODULE cray_mpich.c)
target_link_libraries(stand_in_cray_mpich PRIVATE MPI::MPI_C)
set_target_properties(stand_in_cray_mpich PROPERTIES C_VISIBILITY_PRESET default)

set(cuda $<TARGET_FILE_DIR:stand_in_cuda>)
rankfit_add_test(show.without_mpi COMMAND ${here}/without_mpi.sh ${cuda})
rankfit_add_test(show.mpi LABELS mpi
  COMMAND ${here}/mpi.sh ${cuda} $<TARGET_FILE:stand_in_cray_mpich>)
rankfit_add_test(show.slurm LABELS slurm
  COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/slurm/run.sh ${here}/slurm.sh ${cuda})
rankfit_add_test(show.guest LABELS vm TIMEOUT 900
  COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/qemu/run.sh ${here}/guest.sh ${cuda})
