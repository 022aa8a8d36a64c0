rankfit_component(mpi FOLDERS . ../../backends/communicator/mpi
  PUBLIC rankfit_c rankfit_c_handles MPI::MPI_CXX)
