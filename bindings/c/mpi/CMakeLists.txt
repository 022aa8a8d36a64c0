# All that needs MPI, from each layer.
rankfit_component(mpi FOLDERS . ../../../api/mpi ../../../backends/communicator/mpi
  PUBLIC rankfit_c rankfit_c_handles MPI::MPI_CXX)
