# A user's project, written for version 0.1. The examples are that version's, unchanged.
cmake_minimum_required(VERSION 3.22)
project(written_for_0_1 LANGUAGES C CXX)
find_package(rankfit 0.1 REQUIRED COMPONENTS testing)

add_subdirectory(examples)
add_executable(plan_job examples/plan_job.cpp)
target_link_libraries(plan_job PRIVATE rankfit::rankfit)

if(TARGET rankfit::mpi)
  add_executable(pick_c examples/pick.c)
  target_link_libraries(pick_c PRIVATE rankfit::mpi)
  if(FORTRAN)
    enable_language(Fortran)
    find_package(MPI REQUIRED COMPONENTS Fortran)
    add_executable(pick_fortran ${rankfit_FORTRAN_SOURCE} examples/pick.f90)
    target_link_libraries(pick_fortran PRIVATE rankfit::mpi MPI::MPI_Fortran)
  endif()
endif()
