rankfit_component(mpi FOLDERS . ../../backends/communicator/mpi PUBLIC rankfit_api MPI::MPI_CXX)
