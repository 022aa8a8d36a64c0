if(NOT RANKFIT_WITH_HWLOC)
  rankfit_component(hwloc SOURCES not_built_in.cpp PUBLIC rankfit_topology rankfit_xml)
  return()
endif()

# libhwloc is opened when a file needs it, not linked: loading it would slow every `rankfit run`.
rankfit_component(hwloc
  SOURCES child.cpp devices.cpp hwloc.cpp library.cpp objects.cpp plain_xml.cpp synthetic.cpp
  PUBLIC rankfit_topology rankfit_xml
  PRIVATE rankfit_files rankfit_hardware cereal::cereal ${CMAKE_DL_LIBS})
target_include_directories(rankfit_hwloc SYSTEM PRIVATE ${hwloc_INCLUDE_DIRS})
target_compile_definitions(rankfit_hwloc PRIVATE RANKFIT_HWLOC_LIBDIR="${hwloc_LIBDIR}")
