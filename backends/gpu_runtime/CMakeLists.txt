rankfit_component(gpu_runtime SOURCES runtime_library.cpp PUBLIC rankfit_topology PRIVATE ${CMAKE_DL_LIBS})
