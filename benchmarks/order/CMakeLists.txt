include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)
if("openmpi" IN_LIST RANKFIT_MPIS)
  add_executable(bench_halo halo.cpp)
  target_link_libraries(bench_halo PRIVATE rankfit_mpi_openmpi)
endif()

find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch)
find_library(SCOTCH_LIBRARY scotch)
find_library(SCOTCH_ERROR_LIBRARY scotcherr)
if(NOT SCOTCH_INCLUDE_DIR OR NOT SCOTCH_LIBRARY OR NOT SCOTCH_ERROR_LIBRARY)
  message(STATUS "Scotch was not found: the mapper's benchmark is left out")
  return()
endif()

add_executable(bench_order mapper.cpp scotch_map.cpp ../matcher/heap_meter.cpp)
target_include_directories(bench_order SYSTEM PRIVATE ${SCOTCH_INCLUDE_DIR})
# Scotch calls its error library without naming it as a dependency.
target_link_options(bench_order PRIVATE LINKER:--no-as-needed)
target_link_libraries(bench_order PRIVATE
  rankfit_core rankfit_timings fmt::fmt ${SCOTCH_LIBRARY} ${SCOTCH_ERROR_LIBRARY})
