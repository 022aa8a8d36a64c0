foreach(program gromacs lammps)
  rankfit_add_test(recipes.${program} LABELS release mpi
    COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/loopback.sh
            ${CMAKE_CURRENT_SOURCE_DIR}/${program}.sh $<TARGET_FILE:probe>)
endforeach()
