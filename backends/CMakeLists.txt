if(RANKFIT_WITH_HWLOC)
  set(left_out "hwloc/(helper/|not_built_in)")
else()
  set(left_out "hwloc/(child|devices|helper/|hwloc|library|links|objects|plain_xml|serve|synthetic)")
endif()
# The MPI communicator is built with the MPI entry points, in bindings/c/mpi/.
rankfit_component(backends EXCEPT "/(mpi|simulated)/|process/fake/|live/helper/|^recorder/|${left_out}"
  PUBLIC rankfit_formats pugixml::pugixml
  PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
set(helpers ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rankfit)
file(RELATIVE_PATH lib_to_helpers ${CMAKE_INSTALL_FULL_LIBDIR} ${helpers})
file(RELATIVE_PATH bin_to_helpers ${CMAKE_INSTALL_FULL_BINDIR} ${helpers})
target_compile_definitions(rankfit_backends PRIVATE
  RANKFIT_LIB_TO_HELPERS="${lib_to_helpers}" RANKFIT_BIN_TO_HELPERS="${bin_to_helpers}")

if(RANKFIT_WITH_HWLOC)
  # libhwloc is opened when a file needs it, not linked: loading it would slow every `rankfit run`.
  target_include_directories(rankfit_backends SYSTEM PRIVATE ${hwloc_INCLUDE_DIRS})

  # It runs in this helper, whose name has the version because the two exchange plain structs.
  set(helper rankfit-hwloc-${PROJECT_VERSION})
  add_library(rankfit_hwloc_serving OBJECT topology_source/hwloc/helper/helper.cpp)
  target_include_directories(rankfit_hwloc_serving SYSTEM PRIVATE ${hwloc_INCLUDE_DIRS})
  target_compile_definitions(rankfit_hwloc_serving PUBLIC RANKFIT_HWLOC_HELPER="${helper}")
  target_link_libraries(rankfit_hwloc_serving PRIVATE rankfit_backends)
  add_executable(rankfit_hwloc_helper topology_source/hwloc/helper/main.cpp)
  rankfit_link_standalone(rankfit_hwloc_helper rankfit_hwloc_serving rankfit_backends)
  set_target_properties(rankfit_hwloc_helper PROPERTIES OUTPUT_NAME ${helper}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)
  install(TARGETS rankfit_hwloc_helper DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit)
  # Whatever can load a machine links rankfit_api, which is defined after this folder.
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}
    CALL add_dependencies rankfit_api rankfit_hwloc_helper)
  target_compile_definitions(rankfit_backends PRIVATE
    RANKFIT_HWLOC_LIBDIR="${hwloc_LIBDIR}" RANKFIT_HWLOC_HELPER="${helper}")
endif()

# The helper's name has the version, because it answers in a form that may change.
add_executable(rankfit_gpu_query device_source/live/helper/main.cpp)
rankfit_link_standalone(rankfit_gpu_query rankfit_backends)
set_target_properties(rankfit_gpu_query PROPERTIES OUTPUT_NAME rankfit-gpus-${PROJECT_VERSION}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)

rankfit_component(fakes
  FOLDERS communicator/simulated process/fake
  PUBLIC rankfit_backends
  PRIVATE Boost::context)

# The recorder passes each argument as one word, and an MPI_Count has 64 bits.
if(RANKFIT_WITH_MPI AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_subdirectory(recorder)
endif()
