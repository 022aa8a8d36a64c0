cmake_minimum_required(VERSION 3.22)
project(rankfit VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Gives each rank of a parallel job its cores, memory, GPU and NIC")

option(RANKFIT_WITH_MPI "Build the MPI entry points and rankfit show" ON)
option(RANKFIT_WITH_HWLOC "Read hwloc XML files and synthetic machines" ON)
option(RANKFIT_BUILD_TESTS "Build the tests" OFF)
option(RANKFIT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(RANKFIT_WERROR "Treat compiler warnings as errors" OFF)
set(RANKFIT_CORPUS "" CACHE PATH "Folder with machines/ and check/; tests that need it skip without")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Components.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(base)
add_subdirectory(topology)
add_subdirectory(transport)
add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(cli)
include(cmake/Package.cmake)

if(RANKFIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RANKFIT_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
