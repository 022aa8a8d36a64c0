include(../rigs/mpi/Mpis.cmake)

foreach(mpi IN LISTS RANKFIT_MPIS)
  add_executable(test_mpi_${mpi} ranks.cpp)
  target_link_libraries(test_mpi_${mpi} PRIVATE rankfit_mpi_${mpi} rankfit_contract Threads::Threads)
  set(ranks $<TARGET_FILE:test_mpi_${mpi}>)
  rankfit_add_test(mpi.${mpi}.contract LABELS mpi
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 3,2,1 ${ranks} contract)
  rankfit_add_test(mpi.${mpi}.one_rank LABELS mpi
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 1 ${ranks} contract)
  rankfit_add_test(mpi.${mpi}.over_2_gib LABELS mpi release
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 1,1 ${ranks} huge)
endforeach()
