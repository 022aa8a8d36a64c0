include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)

# Compiles with that MPI's own Fortran wrapper, so the project itself needs no Fortran compiler.
function(rankfit_fortran_program name source mpi)
  set(module ${PROJECT_SOURCE_DIR}/bindings/fortran/rankfit.f90)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.objects)
  get_filename_component(stem ${source} NAME_WE)
  set(objects ${folder}/rankfit.o ${folder}/${stem}.o)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${objects} DEPENDS ${module} ${source} WORKING_DIRECTORY ${folder}
    COMMAND ${RANKFIT_MPIFORT_${mpi}} -c -fPIE -fcheck=all -Wall ${module} ${source})
  rankfit_wrapper_flags(${RANKFIT_MPIFORT_${mpi}} "[Ll]" links)
  add_executable(${name} ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE rankfit_mpi_${mpi} ${links} gfortran)
endfunction()

find_program(RANKFIT_GFORTRAN gfortran)
foreach(mpi IN LISTS RANKFIT_MPIS)
  add_executable(test_mpi_${mpi} c_interface.cpp ranks.cpp)
  target_link_libraries(test_mpi_${mpi} PRIVATE rankfit_mpi_${mpi} rankfit_api rankfit_contract)
  set(ranks $<TARGET_FILE:test_mpi_${mpi}>)
  rankfit_add_test(mpi.${mpi}.contract LABELS mpi
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 3,2,1 ${ranks} contract)
  rankfit_add_test(mpi.${mpi}.one_rank LABELS mpi
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 1 ${ranks} contract)
  rankfit_add_test(mpi.${mpi}.over_2_gib LABELS mpi release
    COMMAND ${RANKFIT_MPI_RIG} ${mpi} 1,1 ${ranks} huge)

  set(picks "")
  foreach(language cpp c)
    add_executable(pick_${language}_${mpi} ${examples}/pick.${language})
    target_link_libraries(pick_${language}_${mpi} PRIVATE rankfit_mpi_${mpi})
    list(APPEND picks $<TARGET_FILE:pick_${language}_${mpi}>)
  endforeach()
  set(module_test "")
  find_program(RANKFIT_MPIFORT_${mpi} mpifort.${mpi})
  if(RANKFIT_GFORTRAN AND RANKFIT_MPIFORT_${mpi})
    rankfit_fortran_program(pick_fortran_${mpi} ${examples}/pick.f90 ${mpi})
    rankfit_fortran_program(test_module_${mpi} ${CMAKE_CURRENT_SOURCE_DIR}/module.f90 ${mpi})
    list(APPEND picks $<TARGET_FILE:pick_fortran_${mpi}>)
    set(module_test $<TARGET_FILE:test_module_${mpi}>)
  endif()

  set(driver $<TARGET_FILE_DIR:stand_in_cuda>)
  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  rankfit_add_test(mpi.${mpi}.examples LABELS mpi
    COMMAND ${here}/picks.sh ${mpi} preset:juwels-booster ${driver} ${picks})
  if(RANKFIT_WITH_HWLOC)
    rankfit_add_test(mpi.${mpi}.example_on_a_real_machine LABELS mpi corpus
      COMMAND ${here}/picks.sh ${mpi} hwloc/juwels-booster-4xa100.xml ${driver}
              $<TARGET_FILE:pick_cpp_${mpi}>)
  endif()
  rankfit_add_test(mpi.${mpi}.entry_points LABELS mpi
    COMMAND ${here}/entry_points.sh ${mpi} ${driver} ${ranks} ${picks} ${module_test})
endforeach()
rankfit_link_to_helpers()
