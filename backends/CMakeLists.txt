if(RANKFIT_WITH_HWLOC)
  set(left_out "hwloc/not_built_in")
else()
  set(left_out "hwloc/(child|devices|hwloc|library|links|objects|plain_xml|synthetic)")
endif()
# The MPI communicator is built with the MPI entry points, in api/mpi/.
rankfit_component(backends EXCEPT "/(mpi|simulated|fake)/|${left_out}"
  PUBLIC rankfit_core pugixml::pugixml
  PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
if(RANKFIT_WITH_HWLOC)
  # libhwloc is opened when a file needs it, not linked: loading it would slow every `rankfit run`.
  target_include_directories(rankfit_backends SYSTEM PRIVATE ${hwloc_INCLUDE_DIRS})
  target_compile_definitions(rankfit_backends PRIVATE RANKFIT_HWLOC_LIBDIR="${hwloc_LIBDIR}")
endif()

rankfit_component(fakes
  FOLDERS communicator/simulated device_source/fake process/fake topology_source/fake
  PUBLIC rankfit_backends
  PRIVATE Boost::context)
