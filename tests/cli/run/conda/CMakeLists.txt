include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)

# The probes that are built for Debian's MPIs also run on these, which have the same binary interfaces.
if("openmpi" IN_LIST RANKFIT_MPIS AND "mpich" IN_LIST RANKFIT_MPIS)
  foreach(mpi openmpi mpich intel mvapich)
    rankfit_add_test(conda.${mpi} LABELS mpi conda TIMEOUT 900
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi.sh $<TARGET_FILE:probe> ${mpi})
  endforeach()
endif()
rankfit_add_test(conda.torchrun LABELS conda TIMEOUT 900
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/torchrun.sh $<TARGET_FILE:probe> torch)
rankfit_add_test(conda.node_order LABELS conda TIMEOUT 900
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/node_order.sh $<TARGET_FILE:probe> torch)
rankfit_add_test(conda.frameworks LABELS conda release TIMEOUT 1800
  COMMAND env BUILD=${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/frameworks.sh
          $<TARGET_FILE:probe> frameworks)
