if(RANKFIT_WITH_MPI)
  rankfit_component(c SOURCES rankfit.cpp PUBLIC rankfit_mpi PRIVATE rankfit_linux)
endif()
