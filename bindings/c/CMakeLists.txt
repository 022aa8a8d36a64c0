rankfit_component(c EXCEPT "(^|/)(handles|mpi)/"
  PUBLIC rankfit_api
  PRIVATE nlohmann_json::nlohmann_json)

# The functions on options and placements are in librankfit_mpi too, since C and Fortran programs may
# link that library alone.
rankfit_component(c_handles FOLDERS handles PUBLIC rankfit_c)

if(RANKFIT_WITH_MPI)
  add_subdirectory(mpi)
endif()
