# api/mpi/ is built with the rest of librankfit_mpi, in bindings/c/mpi/.
rankfit_component(api EXCEPT "^(mpi|simulate)/" PUBLIC rankfit_backends)

# The simulated cluster is not in the main library.
rankfit_component(simulate FOLDERS simulate PUBLIC rankfit_api rankfit_fakes)
