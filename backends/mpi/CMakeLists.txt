if(NOT RANKFIT_WITH_MPI)
  return()
endif()
rankfit_component(mpi
  SOURCES layout.cpp mpi_communicator.cpp place.cpp
  PUBLIC rankfit_core MPI::MPI_CXX
  PRIVATE rankfit_devices rankfit_linux)
