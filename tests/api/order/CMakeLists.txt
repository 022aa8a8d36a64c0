include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
set(module ${PROJECT_SOURCE_DIR}/bindings/fortran/reorder.f90)
foreach(mpi IN LISTS RANKFIT_MPIS)
  set(programs "")
  foreach(source reorder.cpp ${examples}/halo.cpp ${examples}/halo.c reorder.f90 ${examples}/halo.f90)
    get_filename_component(file ${source} NAME)
    string(MAKE_C_IDENTIFIER order_${file}_${mpi} name)
    if(NOT source MATCHES "f90$")
      add_executable(${name} ${source})
      target_link_libraries(${name} PRIVATE rankfit_mpi_${mpi})
    elseif(RANKFIT_GFORTRAN AND RANKFIT_MPIFORT_${mpi})
      set(joined ${CMAKE_CURRENT_BINARY_DIR}/${name}.f90)
      add_custom_command(OUTPUT ${joined} DEPENDS ${module} ${source}
        COMMAND ${CMAKE_COMMAND} -E cat ${module} ${source} > ${joined}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
      rankfit_fortran_program(${name} ${joined} ${mpi})
    else()
      continue()
    endif()
    list(APPEND programs $<TARGET_FILE:${name}>)
  endforeach()
  rankfit_add_test(order.${mpi}.entry_points LABELS mpi
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/entry_points.sh ${mpi} ${programs})
endforeach()

if("openmpi" IN_LIST RANKFIT_MPIS)
  rankfit_add_test(order.openmpi.monitoring LABELS mpi
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/monitoring.sh $<TARGET_FILE:order_halo_c_openmpi>)
endif()
