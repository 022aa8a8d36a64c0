include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)

if("openmpi" IN_LIST RANKFIT_MPIS AND "mpich" IN_LIST RANKFIT_MPIS)
  rankfit_add_test(vm.run LABELS vm TIMEOUT 900
    COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/qemu/run.sh
            ${CMAKE_CURRENT_SOURCE_DIR}/guest.sh $<TARGET_FILE:probe>)
endif()
